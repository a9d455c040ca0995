#nullable enable
using System;
using System.Numerics;

namespace Throng
{
    // Reading the crowd. Each method that fills a span returns how many it wrote, and throws if they do not fit.
    public sealed unsafe partial class Simulation
    {
        private CrowdEvent[] events = new CrowdEvent[1024];

        /// <summary>The time, and the size of the crowd.</summary>
        public Summary Summary
        {
            get
            {
                using var it = Hold();
                Summary summary;
                it.Check(Native.throng_read_summary(it, (throng_summary*)&summary));
                return summary;
            }
        }

        /// <summary>A digest of the whole state. One seed gives one hash, in any language and on any processor.</summary>
        public ulong StateHash()
        {
            using var it = Hold();
            ulong hash;
            it.Check(Native.throng_state_hash(it, &hash));
            return hash;
        }

        /// <summary>Copies every agent, in one order. Leave out a span that is not wanted.</summary>
        public int ReadAgents(Span<Vector3> positions, Span<Vector3> velocities = default, Span<AgentState> states = default, Span<AgentId> ids = default)
        {
            static int Room(int length) => length == 0 ? int.MaxValue : length;
            int capacity = Math.Min(Math.Min(Room(positions.Length), Room(velocities.Length)), Math.Min(Room(states.Length), Room(ids.Length)));
            using var it = Hold();
            UIntPtr count;
            fixed (Vector3* position = positions, velocity = velocities)
            fixed (AgentState* state = states)
            fixed (AgentId* id = ids)
            {
                it.Check(Native.throng_read_agents(
                    it, (uint*)id, (throng_vec3*)position, (throng_vec3*)velocity, (throng_agent_state*)state,
                    (UIntPtr)(capacity == int.MaxValue ? 0 : capacity), &count));
            }
            return (int)count;
        }

        /// <summary>Reads one agent. Returns false if it has gone.</summary>
        public bool TryReadAgent(AgentId agent, out Vector3 position, out Vector3 velocity, out AgentState state)
        {
            using var it = Hold();
            throng_vec3 at = default, moving = default;
            AgentState read = default;
            int status = Native.throng_read_agent(it, agent.Value, &at, &moving, (throng_agent_state*)&read);
            it.Check(status == (int)Status.StaleId ? 0 : status);
            (position, velocity, state) = (at.Vector, moving.Vector, read);
            return status == 0;
        }

        /// <summary>Copies every agent's mind, in the order of <see cref="ReadAgents"/>.</summary>
        public int ReadMinds(Span<Mind> minds)
        {
            using var it = Hold();
            UIntPtr count;
            fixed (Mind* first = minds)
            {
                it.Check(Native.throng_read_minds(it, (throng_mind*)first, (UIntPtr)minds.Length, &count));
            }
            return (int)count;
        }

        /// <summary>Copies every vehicle.</summary>
        public int ReadVehicles(Span<Vehicle> vehicles)
        {
            using var it = Hold();
            UIntPtr count;
            fixed (Vehicle* first = vehicles)
            {
                it.Check(Native.throng_read_vehicles(it, (throng_vehicle*)first, (UIntPtr)vehicles.Length, &count));
            }
            return (int)count;
        }

        /// <summary>Copies the points at which an agent will turn, at its own height.</summary>
        public int ReadRoute(AgentId agent, Span<Vector3> points)
        {
            using var it = Hold();
            UIntPtr count;
            fixed (Vector3* first = points)
            {
                it.Check(Native.throng_read_route(it, agent.Value, (throng_vec3*)first, (UIntPtr)points.Length, &count));
            }
            return (int)count;
        }

        /// <summary>Copies the milliseconds that each of the <see cref="NameList.Layers"/> took in the last tick.</summary>
        public int ReadLayerTimes(Span<double> milliseconds)
        {
            using var it = Hold();
            UIntPtr count;
            fixed (double* first = milliseconds)
            {
                it.Check(Native.throng_read_layer_times(it, first, (UIntPtr)milliseconds.Length, &count));
            }
            return (int)count;
        }

        /// <summary>
        /// What happened in the last tick or advance. The span is valid until the next call of this. It
        /// allocates only when there are more events than ever before, and more than 1,024.
        /// </summary>
        public ReadOnlySpan<CrowdEvent> ReadEvents()
        {
            using var it = Hold();
            while (true)
            {
                UIntPtr count;
                fixed (CrowdEvent* first = events)
                {
                    int status = Native.throng_read_events(it, (throng_event*)first, (UIntPtr)events.Length, &count);
                    if (status != (int)Status.TooSmall)
                    {
                        it.Check(status);
                        return events.AsSpan(0, (int)count);
                    }
                }
                events = new CrowdEvent[2 * (int)count];
            }
        }

        /// <summary>Turns on or off the events for actions and changes of goal. They are off in a new simulation.</summary>
        public void SetActionEvents(bool on)
        {
            using var it = Hold();
            it.Check(Native.throng_set_action_events(it, on));
        }

        /// <summary>The names that the indices in minds and events refer to.</summary>
        public string[] Names(NameList list)
        {
            using var it = Hold();
            throng_buffer buffer;
            it.Check(Native.throng_names(it, (uint)list, &buffer));
            string[] parts = Utf8.Take(buffer).Split('\0');
            return parts.AsSpan(0, parts.Length - 1).ToArray();
        }

        /// <summary>Why an agent does what it does, as `throng explain` prints it.</summary>
        public string Explain(AgentId agent, bool asJson = false)
        {
            using var it = Hold();
            throng_buffer buffer;
            it.Check(Native.throng_explain(it, agent.Value, asJson, &buffer));
            return Utf8.Take(buffer);
        }
    }
}
