#nullable enable
using System;
using System.Numerics;

namespace Throng
{
    // Changing the world: obstacles, places, lanes, signals and items.
    public sealed unsafe partial class Simulation
    {
        /// <summary>Adds an obstacle, with the corners of its outline on the floor.</summary>
        public void AddObstacle(string name, ReadOnlySpan<Vector3> corners)
        {
            using var it = Hold();
            using var text = new Utf8(name);
            fixed (Vector3* first = corners)
            {
                it.Check(Native.throng_add_obstacle(it, text.Bytes, (throng_vec3*)first, (UIntPtr)corners.Length));
            }
        }

        /// <summary>Slides an obstacle along its floor.</summary>
        public void MoveObstacle(string name, Vector3 by)
        {
            using var it = Hold();
            using var text = new Utf8(name);
            it.Check(Native.throng_move_obstacle(it, text.Bytes, (throng_vec3*)&by));
        }

        /// <summary>Takes an obstacle away.</summary>
        public void RemoveObstacle(string name)
        {
            using var it = Hold();
            using var text = new Utf8(name);
            it.Check(Native.throng_remove_obstacle(it, text.Bytes));
        }

        /// <summary>Adds a place, with a slot for each user and a line for its queue, and returns its index.</summary>
        public int AddPlace(string kind, ReadOnlySpan<Vector3> slots, ReadOnlySpan<Vector3> line = default, bool batch = false, string? name = null)
        {
            using var it = Hold();
            using Utf8 kindText = new Utf8(kind), nameText = new Utf8(name);
            uint index;
            fixed (Vector3* slot = slots, head = line)
            {
                var place = new throng_new_place
                {
                    kind = kindText.Bytes,
                    name = nameText.Bytes,
                    slots = (throng_vec3*)slot,
                    slot_count = (UIntPtr)slots.Length,
                    line = (throng_vec3*)head,
                    line_count = (UIntPtr)line.Length,
                    batch = batch,
                };
                it.Check(Native.throng_add_place(it, &place, &index));
            }
            return (int)index;
        }

        /// <summary>The index of the place with this name.</summary>
        public int FindPlace(string name)
        {
            using var it = Hold();
            using var text = new Utf8(name);
            uint index;
            it.Check(Native.throng_find_place(it, text.Bytes, &index));
            return (int)index;
        }

        /// <summary>Moves a place and its line, so that the middle of its slots is at a point.</summary>
        public void MovePlace(int place, Vector3 to)
        {
            using var it = Hold();
            it.Check(Native.throng_move_place(it, (uint)place, (throng_vec3*)&to));
        }

        /// <summary>Opens or shuts a place.</summary>
        public void SetPlaceOpen(int place, bool open)
        {
            using var it = Hold();
            it.Check(Native.throng_set_place_open(it, (uint)place, open));
        }

        /// <summary>Takes a place away.</summary>
        public void RemovePlace(int place)
        {
            using var it = Hold();
            it.Check(Native.throng_remove_place(it, (uint)place));
        }

        /// <summary>Copies the places of one kind, or of every kind, and returns how many.</summary>
        public int ReadPlaces(Span<Place> places, string? kind = null)
        {
            using var it = Hold();
            using var text = new Utf8(kind);
            UIntPtr count;
            fixed (Place* first = places)
            {
                it.Check(Native.throng_read_places(it, text.Bytes, (throng_place*)first, (UIntPtr)places.Length, &count));
            }
            return (int)count;
        }

        /// <summary>Closes or opens the lanes that pass near a point.</summary>
        public void SetLanesClosed(Vector3 point, float radius, bool closed)
        {
            using var it = Hold();
            it.Check(Native.throng_set_lanes_closed(it, (throng_vec3*)&point, radius, closed));
        }

        /// <summary>Holds a signal open or shut.</summary>
        public void HoldSignal(int signal, bool open)
        {
            using var it = Hold();
            it.Check(Native.throng_hold_signal(it, (uint)signal, open));
        }

        /// <summary>Returns a held signal to its cycle.</summary>
        public void ReleaseSignal(int signal)
        {
            using var it = Hold();
            it.Check(Native.throng_release_signal(it, (uint)signal));
        }

        /// <summary>Drops an item of a kind that the behaviour names, and returns its id.</summary>
        public uint DropItem(string kind, Vector3 position)
        {
            using var it = Hold();
            using var text = new Utf8(kind);
            uint item;
            it.Check(Native.throng_drop_item(it, text.Bytes, (throng_vec3*)&position, &item));
            return item;
        }

        /// <summary>Takes an item away.</summary>
        public void RemoveItem(uint item)
        {
            using var it = Hold();
            it.Check(Native.throng_remove_item(it, item));
        }

        /// <summary>Copies the items of one kind, or of every kind, and returns how many.</summary>
        public int ReadItems(Span<Item> items, string? kind = null)
        {
            using var it = Hold();
            using var text = new Utf8(kind);
            UIntPtr count;
            fixed (Item* first = items)
            {
                it.Check(Native.throng_read_items(it, text.Bytes, (throng_item*)first, (UIntPtr)items.Length, &count));
            }
            return (int)count;
        }

        /// <summary>Copies the map's links, in the order of their indices, and returns how many.</summary>
        public int ReadLinks(Span<Link> links)
        {
            using var it = Hold();
            UIntPtr count;
            fixed (Link* first = links)
            {
                it.Check(Native.throng_read_links(it, (throng_link*)first, (UIntPtr)links.Length, &count));
            }
            return (int)count;
        }
    }
}
