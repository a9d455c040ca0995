#nullable enable
using System;
using System.Globalization;

namespace Throng
{
    /// <summary>An agent's name for life. It is never used again.</summary>
    public readonly struct AgentId : IEquatable<AgentId>
    {
        /// <summary>The agent with this number.</summary>
        public AgentId(uint value)
        {
            Value = value;
        }

        /// <summary>Counts from 0, in the order that agents enter.</summary>
        public uint Value { get; }

        /// <summary>Whether two are the same agent.</summary>
        public static bool operator ==(AgentId left, AgentId right) => left.Equals(right);

        /// <summary>Whether two are different agents.</summary>
        public static bool operator !=(AgentId left, AgentId right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(AgentId other) => Value == other.Value;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is AgentId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => (int)Value;

        /// <inheritdoc/>
        public override string ToString() => Value.ToString(CultureInfo.InvariantCulture);

        internal static AgentId? OrNobody(uint value) => value == Native.THRONG_NOBODY ? null : new AgentId(value);
    }
}
