#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Throng
{
    /// <summary>How to open a scenario. Whatever is left null has its default.</summary>
    public sealed class Options
    {
        /// <summary>The whole crowd. The scenario's groups are scaled in proportion.</summary>
        public int? Agents { get; set; }

        /// <summary>Vehicles on the map's roads.</summary>
        public int? Vehicles { get; set; }

        /// <summary>Keys every random number.</summary>
        public ulong? Seed { get; set; }

        /// <summary>bt, fsm, utility or goap.</summary>
        public string? Selector { get; set; }

        /// <summary>backward, astar or scripted.</summary>
        public string? Planner { get; set; }

        /// <summary>lanes, navmesh or flowfield.</summary>
        public string? Navigation { get; set; }

        /// <summary>force, orca or none.</summary>
        public string? Avoidance { get; set; }

        /// <summary>off, distance or budget.</summary>
        public string? Lod { get; set; }

        /// <summary>With 1, the default, no thread is started.</summary>
        public int? Threads { get; set; }

        /// <summary>auto, narrow or off.</summary>
        public string? Simd { get; set; }

        /// <summary>Whose axes and units every point is in: unity, unity-gltf, godot, unreal or map.</summary>
        public string? Axes { get; set; }

        /// <summary>Metres in one of the engine's units, if not its usual.</summary>
        public double? Scale { get; set; }

        /// <summary>The point of the map that lies at the engine's origin.</summary>
        public (double X, double Y)? Origin { get; set; }

        /// <summary>Dotted keys of the scenario file and their new values, as for --set.</summary>
        public IDictionary<string, string> Overrides { get; } = new Dictionary<string, string>();

        internal string ToJson() => Json.Of(
            ("agents", Agents), ("seed", Seed), ("selector", Selector), ("planner", Planner),
            ("navigation", Navigation), ("avoidance", Avoidance), ("lod", Lod), ("threads", Threads),
            ("simd", Simd), ("vehicles", Vehicles), ("axes", Axes), ("scale", Scale), ("set", Overrides),
            ("origin", Origin is var (x, y) ? new[] { x, y } : null));
    }

    /// <summary>Writes the library's options, since .NET Standard has no JSON writer.</summary>
    internal static class Json
    {
        public static string Of(params (string Key, object? Value)[] fields)
        {
            var given = fields.Where(field => field.Value != null);
            return "{" + string.Join(",", given.Select(field => Write(field.Key) + ":" + Write(field.Value))) + "}";
        }

        private static string Write(object? value) => value switch
        {
            string text => "\"" + string.Concat(text.Select(Escape)) + "\"",
            double number => number.ToString("R", CultureInfo.InvariantCulture),
            IEnumerable<double> numbers => "[" + string.Join(",", numbers.Select(number => Write(number))) + "]",
            IDictionary<string, string> table => Of(table.Select(entry => (entry.Key, (object?)entry.Value)).ToArray()),
            _ => Convert.ToString(value, CultureInfo.InvariantCulture) ?? "null",
        };

        private static string Escape(char letter) =>
            letter is < ' ' or '"' or '\\' ? "\\u" + ((int)letter).ToString("x4", CultureInfo.InvariantCulture) : letter.ToString();
    }
}
