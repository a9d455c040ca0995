// Each struct holds one of the library's and nothing else, so the library fills an array of them in place.
#pragma warning disable CS0649
using System.Numerics;

namespace Throng
{
    /// <summary>An agent's body and walk.</summary>
    public readonly struct AgentState
    {
        private readonly throng_agent_state raw;

        /// <summary>In the engine's units.</summary>
        public float Radius => raw.radius;

        /// <summary>The index of the scenario's group that it came with, or -1.</summary>
        public int Group => raw.group;

        /// <summary>The index of the link that it is on, or -1.</summary>
        public int Link => raw.link;

        /// <summary>Who leads its party.</summary>
        public AgentId? Leader => AgentId.OrNobody(raw.leader);

        /// <summary>How its walk is going.</summary>
        public MoveStatus Status => raw.status;

        /// <summary>Its level of detail.</summary>
        public Tier Tier => raw.tier;

        /// <summary>The map's level that it is on.</summary>
        public int Level => raw.level;

        /// <summary>Whether it moves on every tick, with avoidance. Others glide, and may overlap.</summary>
        public bool IsAwake => raw.awake;
    }

    /// <summary>What an agent is up to. Each number is an index, or -1; see <see cref="Simulation.Names"/>.</summary>
    public readonly struct Mind
    {
        private readonly throng_mind raw;

        /// <summary>What it lives by.</summary>
        public int Profession => raw.profession;

        /// <summary>What it pursues.</summary>
        public int Goal => raw.goal;

        /// <summary>What it is doing about that.</summary>
        public int Action => raw.action;

        /// <summary>Where it holds a slot, or waits for one.</summary>
        public int Place => raw.place;

        /// <summary>How far the action has got.</summary>
        public Phase Phase => raw.phase;
    }

    /// <summary>Something that happened. Its kind says which of the other properties mean something.</summary>
    public readonly struct CrowdEvent
    {
        private readonly throng_event raw;

        /// <summary>What happened.</summary>
        public EventKind Kind => raw.kind;

        /// <summary>To whom.</summary>
        public AgentId Agent => new AgentId(raw.agent);

        /// <summary>The index of a goal, an action, a link or a place; or -1.</summary>
        public int Subject => raw.subject;

        /// <summary>In a party or a batch.</summary>
        public int People => (int)raw.people;

        /// <summary>Of a trip or a wait.</summary>
        public float Seconds => raw.seconds;

        /// <summary>Why an action failed.</summary>
        public Cause Cause => raw.cause;

        /// <summary>Whether a link is taken from its second end to its first.</summary>
        public bool IsBackward => raw.backward;
    }

    /// <summary>Where a simulation has got to.</summary>
    public readonly struct Summary
    {
        private readonly throng_summary raw;

        /// <summary>Simulated seconds since the start.</summary>
        public double Time => raw.time;

        /// <summary>Steps taken.</summary>
        public long Ticks => raw.ticks;

        /// <summary>Agents present.</summary>
        public int Agents => (int)raw.agents;

        /// <summary>The most vehicles that can be on the map at once.</summary>
        public int MostVehicles => (int)raw.most_vehicles;

        /// <summary>Seconds in a step.</summary>
        public float StepSeconds => raw.dt;

        /// <summary>Real time since the last step. Draw an agent at its position plus its velocity times this.</summary>
        public float SecondsAhead => raw.step_fraction * raw.dt;

        /// <summary>Whether everyone has left, and nobody is still to come.</summary>
        public bool IsFinished => raw.finished;
    }

    /// <summary>A place that is present.</summary>
    public readonly struct Place
    {
        private readonly throng_place raw;

        /// <summary>What methods, minds and events call it.</summary>
        public int Index => (int)raw.index;

        /// <summary>Its first slot.</summary>
        public Vector3 Position => raw.position.Vector;

        /// <summary>Those who hold a slot.</summary>
        public int Users => (int)raw.users;

        /// <summary>Those who wait for one.</summary>
        public int Waiting => (int)raw.waiting;

        /// <summary>Whether it takes users.</summary>
        public bool IsOpen => raw.open;
    }

    /// <summary>Something that lies on the ground, and that agents can target and take.</summary>
    public readonly struct Item
    {
        private readonly throng_item raw;

        /// <summary>Its name until it is taken.</summary>
        public uint Id => raw.id;

        /// <summary>Where it lies.</summary>
        public Vector3 Position => raw.position.Vector;
    }

    /// <summary>A way from one point to another that is ridden, and not walked.</summary>
    public readonly struct Link
    {
        private readonly throng_link raw;

        /// <summary>Its first end.</summary>
        public Vector3 From => raw.from.Vector;

        /// <summary>Its second end.</summary>
        public Vector3 To => raw.to.Vector;

        /// <summary>One passage.</summary>
        public float Seconds => raw.seconds;

        /// <summary>What to draw.</summary>
        public LinkKind Kind => raw.kind;
    }

    /// <summary>A car, a van or a lorry.</summary>
    public readonly struct Vehicle
    {
        private readonly throng_vehicle raw;

        /// <summary>Its name while it is on the map. Vehicles are counted apart from agents.</summary>
        public uint Id => raw.id;

        /// <summary>The road under its middle.</summary>
        public Vector3 Position => raw.position.Vector;

        /// <summary>From its rear to its front, of length 1.</summary>
        public Vector3 Forward => raw.forward.Vector;

        /// <summary>In the engine's units a second.</summary>
        public float Speed => raw.speed;

        /// <summary>In the engine's units.</summary>
        public float Length => raw.length;

        /// <summary>In the engine's units.</summary>
        public float Width => raw.width;

        /// <summary>Its size.</summary>
        public VehicleKind Kind => raw.kind;

        /// <summary>The map's level that it is on.</summary>
        public int Level => raw.level;

        /// <summary>Whether it takes a step on every tick, and sees people.</summary>
        public bool IsAwake => raw.awake;
    }

    internal partial struct throng_vec3
    {
        public readonly Vector3 Vector => new Vector3(x, y, z);

        public static throng_vec3 Of(Vector3 vector) => new throng_vec3 { x = vector.X, y = vector.Y, z = vector.Z };
    }
}
