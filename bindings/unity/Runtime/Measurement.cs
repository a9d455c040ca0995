#nullable enable
using System;
using System.Collections.Generic;

namespace Throng
{
    /// <summary>Finds the largest crowds that fit on this device, as `throng budget` does.</summary>
    public sealed class Measurement
    {
        /// <summary>A search is made for each of these milliseconds; by default 1, 2 and 4.</summary>
        public IReadOnlyList<double>? BudgetsMs { get; set; }

        /// <summary>Seconds for which the core is then kept busy, to show throttling.</summary>
        public double? SoakSeconds { get; set; }

        /// <summary>The device's name in reports, such as SystemInfo.deviceModel.</summary>
        public string? DeviceName { get; set; }

        /// <summary>cold, the default, or warm.</summary>
        public string? Cache { get; set; }

        /// <summary>The most replays of a stretch; by default, until its times settle.</summary>
        public int? Replays { get; set; }

        /// <summary>Simulated seconds before timing begins; by default the busiest stretch is found.</summary>
        public double? WarmUp { get; set; }

        /// <summary>Simulated seconds to time.</summary>
        public double? Seconds { get; set; }

        /// <summary>
        /// Blocks for minutes, so call it on a thread of its own. Returns the contents of a results file for
        /// `throng report`. Progress hears the stage, and the share of the steps that is over.
        /// </summary>
        public unsafe string Run(string scenario, Options? options = null, Setup? setup = null, Action<string, double>? progress = null)
        {
            string method = Json.Of(
                ("budgets_ms", BudgetsMs), ("soak_seconds", SoakSeconds), ("device_name", DeviceName), ("cache", Cache),
                ("replays", Replays), ("warm_up", WarmUp), ("seconds", Seconds));
            string results = "";
            using var callbacks = new Callbacks();
            Setup.Use(setup, options, callbacks, (native, json) =>
            {
                using Utf8 name = new Utf8(scenario), how = new Utf8(method);
                void* user = callbacks.Keep(progress ?? ((_, _) => { }));
                throng_buffer buffer = default;
                int status = Native.throng_measure(native, name.Bytes, json, how.Bytes, Callbacks.Tell, user, &buffer);
                results = Utf8.Take(buffer);
                return status;
            });
            return results;
        }
    }
}
