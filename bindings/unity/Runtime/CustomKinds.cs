#nullable enable
using System.Numerics;
using static Throng.ThrongException;

namespace Throng
{
    /// <summary>Measures a key, and returns its new value.</summary>
    public delegate int KeySensor(View view);

    /// <summary>Finds a point on the ground to go to, if there is one.</summary>
    public delegate Vector3? TargetSensor(View view);

    /// <summary>An action's own code. One object serves every agent.</summary>
    public abstract class CustomAction
    {
        /// <summary>The action has begun.</summary>
        public virtual void Start(View view)
        {
        }

        /// <summary>Is asked whenever the agent is due, walking or not. False stops the action.</summary>
        public virtual bool IsValid(View view) => true;

        /// <summary>Does the work, which began some seconds ago. It may set how long to wait before the next call.</summary>
        public abstract Progress Perform(View view, float seconds, ref float wait);

        /// <summary>Is called once for each start, however the action ended.</summary>
        public virtual void Finish(View view, bool completed)
        {
        }
    }

    /// <summary>What a sensor or an action can see. It cannot outlive the call.</summary>
    public readonly unsafe ref struct View
    {
        private readonly throng_view* raw;

        internal View(throng_view* view)
        {
            raw = view;
        }

        /// <summary>Simulated seconds since the start.</summary>
        public double Time => raw->time;

        /// <summary>Null for a sensor of the world.</summary>
        public AgentId? Agent => AgentId.OrNobody(raw->agent);

        /// <summary>The agent's position, or the middle of the map.</summary>
        public Vector3 Position => raw->position.Vector;

        /// <summary>One of the agent's keys, or the world's.</summary>
        public int Key(string name)
        {
            using var text = new Utf8(name);
            int value;
            Check(Native.throng_view_key(raw, text.Bytes, &value));
            return value;
        }

        /// <summary>One of the parameters that the behaviour gives this sensor or action.</summary>
        public double Parameter(string name)
        {
            using var text = new Utf8(name);
            double value;
            Check(Native.throng_view_parameter(raw, text.Bytes, &value));
            return value;
        }
    }
}
