#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Throng
{
    /// <summary>
    /// A crowd, and the layers that drive it. One thread at a time may use it. Only the members that
    /// return a string, an array or a new simulation make garbage.
    /// </summary>
    public sealed unsafe partial class Simulation : IDisposable
    {
        private readonly Handle handle = new Handle();

        private Simulation()
        {
        }

        private delegate int Starter(throng_setup* setup, byte* options, throng_simulation** started);

        /// <summary>Starts a built-in, a scenario file or a map file at time zero.</summary>
        public static Simulation Open(string scenario, Options? options = null, Setup? setup = null) =>
            Start(setup, options, (native, json, started) =>
            {
                using var name = new Utf8(scenario);
                return Native.throng_open_with(native, name.Bytes, json, started);
            });

        /// <summary>Starts on a level with nobody in it. A baked mesh is a navmesh, and is taken as it is.</summary>
        public static Simulation OpenLevel(ReadOnlySpan<Vector3> vertices, ReadOnlySpan<int> indices, bool baked, Options? options = null)
        {
            fixed (Vector3* first = vertices)
            fixed (int* index = indices)
            {
                var mesh = Setup.Mesh(first, vertices.Length, index, indices.Length);
                var given = &mesh;
                return Start(null, options, (_, json, started) => Native.throng_open_level(given, baked, json, started));
            }
        }

        /// <summary>Goes on from a snapshot. The setup must have the sensors and actions that it uses.</summary>
        public static Simulation Load(ReadOnlySpan<byte> snapshot, Options? options = null, Setup? setup = null)
        {
            fixed (byte* pinned = snapshot)
            {
                byte* bytes = pinned;
                var length = (UIntPtr)snapshot.Length;
                return Start(setup, options, (native, json, started) => Native.throng_load(native, bytes, length, json, started));
            }
        }

        /// <summary>Captures everything, as the bytes of a snapshot file.</summary>
        public byte[] Save()
        {
            using var it = Hold();
            throng_buffer buffer;
            it.Check(Native.throng_save(it, &buffer));
            return Utf8.TakeBytes(buffer);
        }

        /// <summary>Takes one fixed step. If a sensor or an action throws, this throws the same once the step is over.</summary>
        public void Tick()
        {
            using var it = Hold();
            it.Check(Native.throng_tick(it));
        }

        /// <summary>Takes as many steps as fit in a frame's real seconds, at most four, and returns how many.</summary>
        public int Advance(float seconds)
        {
            using var it = Hold();
            uint steps;
            it.Check(Native.throng_advance(it, seconds, &steps));
            return (int)steps;
        }

        /// <summary>Releases the simulation. A sensor or an action may not call this.</summary>
        public void Dispose()
        {
            if (Callbacks.IsInside)
            {
                throw new InvalidOperationException("A simulation cannot be disposed of from a callback.");
            }
            handle.Dispose();
        }

        private static Simulation Start(Setup? setup, Options? options, Starter starter)
        {
            var simulation = new Simulation();
            try
            {
                Setup.Use(setup, options, simulation.handle.Callbacks, (native, json) =>
                {
                    throng_simulation* started;
                    int status = starter(native, json, &started);
                    simulation.handle.Own(started);
                    return status;
                });
                return simulation;
            }
            catch
            {
                simulation.handle.Dispose();
                simulation.handle.Callbacks.Dispose();
                throw;
            }
        }

        private Held Hold() => new Held(handle);

        /// <summary>Keeps the simulation from being released during one call.</summary>
        private readonly ref struct Held
        {
            private readonly Handle handle;

            public Held(Handle handle)
            {
                bool added = false;
                handle.DangerousAddRef(ref added);
                this.handle = handle;
            }

            public static implicit operator throng_simulation*(Held held) => (throng_simulation*)held.handle.DangerousGetHandle();

            public void Check(int status) => handle.Callbacks.Check(status);

            public void Dispose() => handle.DangerousRelease();
        }

        private sealed class Handle : SafeHandle
        {
            public Handle() : base(IntPtr.Zero, true)
            {
            }

            public Callbacks Callbacks { get; } = new Callbacks();

            public override bool IsInvalid => handle == IntPtr.Zero;

            public void Own(throng_simulation* simulation) => SetHandle((IntPtr)simulation);

            protected override bool ReleaseHandle()
            {
                Native.throng_close((throng_simulation*)handle);
                Callbacks.Dispose();
                return true;
            }
        }
    }
}
