// The C# wrapper, used as a game would use it. One build runs under both Mono and .NET.
//
//   Promises               from the repository's root, checks each promise
//   Promises pass IN OUT   loads a snapshot, runs 60 ticks, and saves it
//   Promises frames        prints the milliseconds of a frame, as bindings/c/examples/frames.rs does

using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using Throng;

internal static class Promises
{
    private static void Main(string[] words)
    {
        if (words.Length == 3 && words[0] == "pass")
        {
            using var crowd = Simulation.Load(File.ReadAllBytes(words[1]));
            Run(crowd, 60);
            File.WriteAllBytes(words[2], crowd.Save());
            return;
        }
        if (words.Length == 1 && words[0] == "frames")
        {
            TimeFrames();
            return;
        }
        Expect(words.Length == 0);
        // Where the decimal point is a comma, options must still be JSON.
        var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        commas.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo.CurrentCulture = commas;
        MistakesThrow();
        CallbacksDriveABehaviour();
        AnExceptionInACallbackReachesTheCaller();
        ALevelComesAsArrays();
        TheGameChangesTheWorld();
        VehiclesDrive();
        AFrameMakesNoGarbage();
        AMeasurementGivesResults();
        GoldenHashesHold();
        Console.WriteLine($"C# under {(Type.GetType("Mono.Runtime") != null ? "Mono" : ".NET")}: every promise holds");
    }

    private static void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds)
        {
            throw new InvalidOperationException($"Line {line} does not hold.");
        }
    }

    private static T Thrown<T>(Action call) where T : Exception
    {
        try { call(); }
        catch (T error) { return error; }
        throw new InvalidOperationException($"No {typeof(T).Name} was thrown.");
    }

    private static void Run(Simulation crowd, int ticks)
    {
        for (int tick = 0; tick < ticks; tick++)
        {
            crowd.Tick();
        }
    }

    private static bool IsNear(Simulation crowd, AgentId agent, Vector3 point, float within) =>
        crowd.TryReadAgent(agent, out var position, out _, out _) && Vector3.Distance(position, point) <= within;

    private static void GoldenHashesHold()
    {
        string[] lines = File.ReadAllLines("benches/tests/samples/golden-hashes.txt");
        Expect(lines.Length >= 8);
        foreach (string[] word in lines.Select(line => line.Split(' ')))
        {
            var options = new Options { Agents = 200, Selector = word[1], Planner = word[2], Navigation = word[3], Avoidance = word[4], Lod = word[5] };
            using var crowd = Simulation.Open(word[0], options);
            Run(crowd, 450);
            Expect(crowd.StateHash().ToString("x16", CultureInfo.InvariantCulture) == word[6]);
        }
    }

    private static void MistakesThrow()
    {
        Expect(Thrown<ThrongException>(() => Simulation.Open("town", new Options { Lod = "\"멀리\\" })).Message.Contains("`\"멀리\\`"));
        Expect(Thrown<ThrongException>(() => Simulation.Open(null)).Status == Status.NullPointer);
        var options = new Options { Agents = 20, Scale = 0.5, Origin = (1.5, 2), Overrides = { ["group.radius"] = "0.25" } };
        var crowd = Simulation.Open("town", options);
        Expect(crowd.TryReadAgent(new AgentId(3), out _, out _, out var state) && state.Radius == 0.5f);
        Expect(Thrown<ThrongException>(() => crowd.ReadAgents(new Vector3[20], new Vector3[19])).Status == Status.TooSmall);
        crowd.Despawn(new AgentId(3));
        Expect(Thrown<ThrongException>(() => crowd.Despawn(new AgentId(3))).Status == Status.StaleId);
        Expect(!crowd.TryReadAgent(new AgentId(3), out _, out _, out _));
        crowd.Dispose();
        crowd.Dispose();
        Thrown<ObjectDisposedException>(crowd.Tick);
    }

    private sealed class Kneel : CustomAction
    {
        public int Started, Completed;
        public Action Meanwhile = () => { };

        public override void Start(View view) => Started++;

        public override Progress Perform(View view, float seconds, ref float wait)
        {
            Meanwhile();
            return view.Key("bell") == 1 ? Progress.Complete : Progress.Continue;
        }

        public override void Finish(View view, bool completed) => Completed += completed ? 1 : 0;
    }

    private static Simulation OpenYard(Kneel kneel) => Simulation.Open("yard.toml", new Options { Axes = "unity" }, new Setup()
        .AddFile("yard.toml", File.ReadAllText("bindings/tests/yard.toml"))
        .AddFile("behaviours/yard.toml", File.ReadAllBytes("bindings/tests/behaviours/yard.toml"))
        .AddKeySensor("east", view => (int)Math.Round(view.Position.X * view.Parameter("times")))
        .AddTargetSensor("shrine", view => new Vector3(20, 0, 5 + (10 * view.Agent.Value.Value)))
        .AddAction("kneel", kneel));

    private static void CallbacksDriveABehaviour()
    {
        var (kneel, second, minds) = (new Kneel(), new AgentId(1), new Mind[2]);
        using var crowd = OpenYard(kneel);
        GC.Collect();
        Run(crowd, 900);
        Expect(kneel.Started == 2 && IsNear(crowd, second, new Vector3(20, 0, 15), 1.1f));
        Expect(Math.Abs(crowd.GetKey(second, "east") - 40) <= 2 && crowd.Explain(second).Contains("kneel, performing"));
        Expect(crowd.ReadMinds(minds) == 2 && crowd.Names(NameList.Actions)[minds[1].Action] == "kneel" && minds[1].Phase == Phase.Performing);
        crowd.SetKey(null, "bell", 1);
        int goals = 0;
        for (int tick = 0; tick < 60; tick++)
        {
            crowd.Tick();
            goals += crowd.ReadEvents().ToArray().Count(heard => heard.Kind == EventKind.GoalCompleted && heard.Subject == 0);
        }
        Expect(goals == 2 && kneel.Completed == 2 && crowd.Summary.Ticks == 960);
    }

    private static void AnExceptionInACallbackReachesTheCaller()
    {
        var kneel = new Kneel();
        using var crowd = OpenYard(kneel);
        kneel.Meanwhile = () => throw new FormatException("planted");
        Expect(Thrown<FormatException>(() => Run(crowd, 900)).Message == "planted");
        kneel.Meanwhile = crowd.Tick;
        Expect(Thrown<ThrongException>(() => Run(crowd, 900)).Status == Status.InCallback);
        kneel.Meanwhile = crowd.Dispose;
        Expect(Thrown<InvalidOperationException>(() => Run(crowd, 900)).Message.Contains("from a callback"));
        kneel.Meanwhile = () => { };
        Run(crowd, 30);
    }

    private static void ALevelComesAsArrays()
    {
        Vector3[] vertices = { new(0, 0, 0), new(6, 0, 0), new(0, 2, 20), new(6, 2, 20) };
        int[] indices = { 0, 2, 1, 1, 2, 3 };
        var (unity, top) = (new Options { Axes = "unity" }, new Vector3(2, 1.8f, 18));
        using var crowd = Simulation.OpenLevel(vertices, indices, baked: true, unity);
        var walker = crowd.Spawn(new Vector3(2, 0.2f, 2));
        crowd.SetDestination(walker, top);
        Run(crowd, 600);
        Expect(IsNear(crowd, walker, top, 0.5f));
        crowd.MoveBody(walker, new Vector3(2, 9, 10), Vector3.Zero);
        Expect(IsNear(crowd, walker, new Vector3(2, 1, 10), 0.2f));

        // The Unity sample's own code, on stand-ins for the engine.
        UnityEngine.AI.NavMesh.Planted = new() { vertices = vertices.Select(at => new UnityEngine.Vector3(8 * at.X, at.Y, 4 * at.Z)).ToArray(), indices = indices };
        var sample = new Throng.Samples.NavMeshCrowd();
        sample.Assign("agents", 1100).Assign("mesh", new UnityEngine.Mesh()).Assign("material", new UnityEngine.Material());
        sample.Send("OnEnable").Send("Update").Send("OnDisable");
        Expect(UnityEngine.Graphics.Drawn.Count == 1100 && UnityEngine.Graphics.Drawn.All(at => at.x is > 0 and < 48 && Math.Abs(at.y - (at.z / 40)) < 0.3f));
    }

    private static void TheGameChangesTheWorld()
    {
        using var crowd = OpenYard(new Kneel());
        var (first, here, there) = (new AgentId(0), new Vector3(5, 0, 15), new Vector3(12, 0, 2));
        var (places, items) = (new Place[1], new Item[1]);
        crowd.AddObstacle("crate", new Vector3[] { new(8, 0, 1), new(9, 0, 1), new(9, 0, 4) });
        crowd.MoveObstacle("crate", Vector3.UnitZ);
        crowd.Order(first, there);
        crowd.SetSpeed(first, 2);
        Run(crowd, 300);
        Expect(IsNear(crowd, first, there, 0.5f));
        crowd.RemoveObstacle("crate");
        crowd.HandBack(first);
        crowd.FormParty(new[] { first, new AgentId(1) });
        Expect(crowd.TryReadAgent(new AgentId(1), out _, out _, out var state) && state.Leader == first);
        int stall = crowd.AddPlace("stall", new[] { here }, name: "Tea");
        Expect(crowd.ReadPlaces(places, "stall") == 1 && places[0].Index == stall && places[0].IsOpen && places[0].Position == here);
        uint coin = crowd.DropItem("coin", there);
        Expect(crowd.FindPlace("Tea") == stall && crowd.ReadItems(items) == 1 && items[0].Id == coin && items[0].Position == there);
    }

    private static void VehiclesDrive()
    {
        using var city = Simulation.Open("city", new Options { Agents = 50, Vehicles = 30, Axes = "godot" });
        var (vehicles, times) = (new Vehicle[city.Summary.MostVehicles], new double[16]);
        Run(city, 150);
        var seen = vehicles.Take(city.ReadVehicles(vehicles)).ToArray();
        Expect(vehicles.Length == 30 && seen.Any(it => it.Speed > 1) && seen.All(it => it.Forward.Y == 0 && it.Length > it.Width));
        Expect(city.ReadLayerTimes(times) == 10 && city.Names(NameList.Layers)[9] == "traffic");
    }

    private static void AFrameMakesNoGarbage()
    {
        var kneel = new Kneel();
        using Simulation town = Simulation.Open("town", new Options { Agents = 10_000, Lod = "distance" }), yard = OpenYard(kneel);
        var (positions, velocities, states, ids, minds) = (new Vector3[10_000], new Vector3[10_000], new AgentState[10_000], new AgentId[10_000], new Mind[10_000]);
        int performed = 0;
        kneel.Meanwhile = () => performed++;
        void Frame()
        {
            town.Advance(1f / 30);
            town.ReadAgents(positions, velocities, states, ids);
            town.ReadMinds(minds);
            town.ReadEvents();
            town.SetViewers(stackalloc[] { new Viewer(positions[0]) });
            town.MoveBody(ids[0], positions[0], Vector3.Zero);
            town.SetKey(ids[1], "hunger", (int)town.Summary.Time);
            yard.Tick();
        }
        Run(yard, 900);
        Frame();
        performed = 0;
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int frame = 0; frame < 60; frame++)
        {
            Frame();
        }
        Expect(GC.GetAllocatedBytesForCurrentThread() == before && performed > 0);
        // The counter does count.
        GC.KeepAlive(town.Explain(ids[1]));
        Expect(GC.GetAllocatedBytesForCurrentThread() > before);
    }

    private static void AMeasurementGivesResults()
    {
        int heard = 0;
        var measurement = new Measurement { BudgetsMs = new[] { 0.05 }, WarmUp = 1, Seconds = 0.5, Replays = 1, Cache = "warm", DeviceName = "Test phone" };
        string results = measurement.Run("orchard", progress: (stage, share) => heard++);
        Expect(heard > 0 && results.Contains("\"budget_ms\":0.05") && results.Contains("Test phone"));
    }

    private static void TimeFrames()
    {
        const int Agents = 10_000, Block = 60;
        var (positions, velocities) = (new Vector3[Agents], new Vector3[Agents]);
        double[] bestMs = Enumerable.Repeat(double.MaxValue, 10).ToArray();
        for (int replay = 0; replay < 5; replay++)
        {
            using var crowd = Simulation.Open("town", new Options { Agents = Agents, Axes = "unity" });
            Run(crowd, 600);
            for (int block = 0; block < bestMs.Length; block++)
            {
                var watch = Stopwatch.StartNew();
                for (int frame = 0; frame < Block; frame++)
                {
                    crowd.Tick();
                    crowd.ReadAgents(positions, velocities);
                }
                bestMs[block] = Math.Min(bestMs[block], watch.Elapsed.TotalMilliseconds);
            }
        }
        Console.WriteLine((bestMs.Average() / Block).ToString("F4", CultureInfo.InvariantCulture));
    }
}
