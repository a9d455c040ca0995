#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Throng
{
    /// <summary>IL2CPP knows this by its name, and lets C call only static methods that have it.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type)
        {
            Type = type;
        }

        public Type Type { get; }
    }

    /// <summary>
    /// The game's code that one simulation or measurement calls. An exception must not pass through the
    /// library, so the first is kept and thrown when the library has returned.
    /// </summary>
    internal sealed unsafe class Callbacks : IDisposable
    {
        // Kept for good, since the library holds pointers to them.
        public static readonly Native.throng_setup_add_key_sensor_sense_delegate Sense = OnSense;
        public static readonly Native.throng_setup_add_target_sensor_find_delegate Find = OnFind;
        public static readonly Native.throng_setup_add_action_start_delegate Start = OnStart;
        public static readonly Native.throng_setup_add_action_is_valid_delegate IsValid = OnIsValid;
        public static readonly Native.throng_setup_add_action_perform_delegate Perform = OnPerform;
        public static readonly Native.throng_setup_add_action_end_delegate End = OnEnd;
        public static readonly Native.throng_measure_progress_delegate Tell = OnTell;

        // On how many of the game's callbacks this thread is waiting.
        [ThreadStatic]
        private static int depth;

        private readonly List<GCHandle> handles = new List<GCHandle>();
        private ExceptionDispatchInfo? thrown;

        public static bool IsInside => depth > 0;

        /// <summary>User data that leads back to some code.</summary>
        public void* Keep(object code)
        {
            var handle = GCHandle.Alloc(new Entry(this, code));
            handles.Add(handle);
            return (void*)GCHandle.ToIntPtr(handle);
        }

        /// <summary>Throws what a callback threw, or else the library's own failure.</summary>
        public void Check(int status)
        {
            Interlocked.Exchange(ref thrown, null)?.Throw();
            ThrongException.Check(status);
        }

        public void Dispose()
        {
            handles.ForEach(handle => handle.Free());
            handles.Clear();
        }

        [MonoPInvokeCallback(typeof(Native.throng_setup_add_key_sensor_sense_delegate))]
        private static int OnSense(void* user, throng_view* view)
        {
            using var call = new Call(user);
            try { return ((KeySensor)call.Code)(new View(view)); }
            catch (Exception error) { return call.Fail(error); }
        }

        [MonoPInvokeCallback(typeof(Native.throng_setup_add_target_sensor_find_delegate))]
        private static int OnFind(void* user, throng_view* view, throng_vec3* point)
        {
            using var call = new Call(user);
            try
            {
                var found = ((TargetSensor)call.Code)(new View(view));
                *point = throng_vec3.Of(found.GetValueOrDefault());
                return found.HasValue ? 1 : 0;
            }
            catch (Exception error) { return call.Fail(error); }
        }

        [MonoPInvokeCallback(typeof(Native.throng_setup_add_action_start_delegate))]
        private static void OnStart(void* user, throng_view* view)
        {
            using var call = new Call(user);
            try { ((CustomAction)call.Code).Start(new View(view)); }
            catch (Exception error) { call.Fail(error); }
        }

        [MonoPInvokeCallback(typeof(Native.throng_setup_add_action_is_valid_delegate))]
        private static int OnIsValid(void* user, throng_view* view)
        {
            using var call = new Call(user);
            try { return ((CustomAction)call.Code).IsValid(new View(view)) ? 1 : 0; }
            catch (Exception error) { return call.Fail(error); }
        }

        [MonoPInvokeCallback(typeof(Native.throng_setup_add_action_perform_delegate))]
        private static int OnPerform(void* user, throng_view* view, float seconds, float* wait)
        {
            using var call = new Call(user);
            try { return (int)((CustomAction)call.Code).Perform(new View(view), seconds, ref *wait); }
            catch (Exception error) { return call.Fail(error, (int)Progress.Stop); }
        }

        [MonoPInvokeCallback(typeof(Native.throng_setup_add_action_end_delegate))]
        private static void OnEnd(void* user, throng_view* view, int completed)
        {
            using var call = new Call(user);
            try { ((CustomAction)call.Code).Finish(new View(view), completed != 0); }
            catch (Exception error) { call.Fail(error); }
        }

        [MonoPInvokeCallback(typeof(Native.throng_measure_progress_delegate))]
        private static void OnTell(void* user, byte* stage, double share)
        {
            using var call = new Call(user);
            try { ((Action<string, double>)call.Code)(Utf8.Read(stage), share); }
            catch (Exception error) { call.Fail(error); }
        }

        private sealed class Entry
        {
            public readonly Callbacks Owner;
            public readonly object Code;

            public Entry(Callbacks owner, object code)
            {
                (Owner, Code) = (owner, code);
            }
        }

        private readonly ref struct Call
        {
            private readonly Entry entry;

            public Call(void* user)
            {
                entry = (Entry)GCHandle.FromIntPtr((IntPtr)user).Target!;
                depth++;
            }

            public object Code => entry.Code;

            public int Fail(Exception error, int answer = 0)
            {
                Interlocked.CompareExchange(ref entry.Owner.thrown, ExceptionDispatchInfo.Capture(error), null);
                return answer;
            }

            [System.Diagnostics.CodeAnalysis.SuppressMessage("Performance", "CA1822", Justification = "`using` needs it.")]
            public void Dispose() => depth--;
        }
    }
}
