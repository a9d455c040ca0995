#nullable enable
using System;
using System.Collections.Generic;
using System.Numerics;
using System.Text;
using static Throng.ThrongException;

namespace Throng
{
    /// <summary>Files in memory, levels and the game's own sensors and actions, to open simulations with.</summary>
    public sealed unsafe class Setup
    {
        private readonly List<Step> steps = new List<Step>();

        private delegate int Step(throng_setup* setup, Callbacks callbacks, byte* options);

        private delegate int NamedStep(throng_setup* setup, byte* name, Callbacks callbacks, byte* options);

        internal delegate int Job(throng_setup* setup, byte* options);

        /// <summary>Adds a scenario, behaviour, tree or map file. It is found before any file on disk.</summary>
        public Setup AddFile(string path, ReadOnlySpan<byte> contents)
        {
            byte[] copy = contents.ToArray();
            return Add(path, (setup, name, _, _) =>
            {
                fixed (byte* bytes = copy)
                {
                    return Native.throng_setup_add_file(setup, name, bytes, (UIntPtr)copy.Length);
                }
            });
        }

        /// <summary>Adds a text file.</summary>
        public Setup AddFile(string path, string text) => AddFile(path, Encoding.UTF8.GetBytes(text));

        /// <summary>Adds triangles, in the engine's axes, as a level file whose path ends in .obj.</summary>
        public Setup AddLevel(string path, ReadOnlySpan<Vector3> vertices, ReadOnlySpan<int> indices)
        {
            var (points, corners) = (vertices.ToArray(), indices.ToArray());
            return Add(path, (setup, name, _, options) =>
            {
                fixed (Vector3* first = points)
                fixed (int* index = corners)
                {
                    var mesh = Mesh(first, points.Length, index, corners.Length);
                    return Native.throng_setup_add_level(setup, name, &mesh, options);
                }
            });
        }

        /// <summary>Adds a kind of sensor that measures a key. With more than one thread, it runs on several at once.</summary>
        public Setup AddKeySensor(string kind, KeySensor sensor) => Add(kind, (setup, name, callbacks, _) =>
            Native.throng_setup_add_key_sensor(setup, name, Callbacks.Sense, callbacks.Keep(sensor)));

        /// <summary>Adds a kind of sensor that finds somewhere to go. It too may run on several threads.</summary>
        public Setup AddTargetSensor(string kind, TargetSensor sensor) => Add(kind, (setup, name, callbacks, _) =>
            Native.throng_setup_add_target_sensor(setup, name, Callbacks.Find, callbacks.Keep(sensor)));

        /// <summary>Adds a kind of action.</summary>
        public Setup AddAction(string kind, CustomAction action) => Add(kind, (setup, name, callbacks, _) =>
            Native.throng_setup_add_action(
                setup, name, Callbacks.Start, Callbacks.IsValid, Callbacks.Perform, Callbacks.End, callbacks.Keep(action)));

        internal static throng_mesh Mesh(Vector3* vertices, int vertexCount, int* indices, int indexCount) => new throng_mesh
        {
            vertices = (throng_vec3*)vertices,
            vertex_count = (UIntPtr)vertexCount,
            indices = (uint*)indices,
            index_count = (UIntPtr)indexCount,
        };

        /// <summary>Runs a job with the library's copy of a setup, and with the options as JSON.</summary>
        internal static void Use(Setup? given, Options? options, Callbacks callbacks, Job job)
        {
            using var json = new Utf8(options?.ToJson());
            throng_setup* setup;
            Check(Native.throng_setup_new(&setup));
            try
            {
                foreach (var step in given?.steps ?? new List<Step>())
                {
                    Check(step(setup, callbacks, json.Bytes));
                }
                callbacks.Check(job(setup, json.Bytes));
            }
            finally
            {
                Native.throng_setup_free(setup);
            }
        }

        private Setup Add(string name, NamedStep step)
        {
            steps.Add((setup, callbacks, options) =>
            {
                using var text = new Utf8(name);
                return step(setup, text.Bytes, callbacks, options);
            });
            return this;
        }
    }
}
