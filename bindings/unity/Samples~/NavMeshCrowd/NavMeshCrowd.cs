#nullable enable
using System;
using System.Runtime.InteropServices;
using UnityEngine;
using UnityEngine.AI;
using Point = System.Numerics.Vector3;

namespace Throng.Samples
{
    /// <summary>Put this on any object in a scene that has a baked navmesh. The material must allow GPU instancing.</summary>
    public sealed class NavMeshCrowd : MonoBehaviour
    {
        // What Graphics.DrawMeshInstanced takes in one call.
        private const int Batch = 1023;

        private const string Scenario = @"
format = 1
map = { file = 'navmesh.obj', baked = true }

[[group]]
count = 1
roam = 30
";

        [SerializeField] private int agents = 500;
        [SerializeField] private Mesh? mesh = null;
        [SerializeField] private Material? material = null;
        [SerializeField] private Transform? viewer = null;

        private readonly Matrix4x4[] poses = new Matrix4x4[Batch];
        private Vector3[] positions = Array.Empty<Vector3>();
        private Vector3[] velocities = Array.Empty<Vector3>();
        private Simulation? crowd;

        private static Span<Point> Points(Vector3[] vectors) => MemoryMarshal.Cast<Vector3, Point>(vectors.AsSpan());

        private void OnEnable()
        {
            NavMeshTriangulation navmesh = NavMesh.CalculateTriangulation();
            var setup = new Setup().AddLevel("navmesh.obj", Points(navmesh.vertices), navmesh.indices).AddFile("crowd.toml", Scenario);
            crowd = Simulation.Open("crowd.toml", new Options { Axes = "unity", Agents = agents, Lod = "distance" }, setup);
            (positions, velocities) = (new Vector3[agents], new Vector3[agents]);
        }

        private void OnDisable()
        {
            crowd?.Dispose();
            crowd = null;
        }

        private void Update()
        {
            if (crowd == null || mesh == null || material == null)
            {
                return;
            }
            Vector3 eye = (viewer != null ? viewer : transform).position;
            crowd.SetViewers(stackalloc[] { new Viewer(new Point(eye.x, eye.y, eye.z)) });
            crowd.Advance(Time.deltaTime);

            int count = crowd.ReadAgents(Points(positions), Points(velocities));
            float ahead = crowd.Summary.SecondsAhead;
            for (int first = 0; first < count; first += Batch)
            {
                int length = Math.Min(Batch, count - first);
                for (int at = 0; at < length; at++)
                {
                    Vector3 velocity = velocities[first + at];
                    Quaternion facing = velocity.sqrMagnitude > 0.01f ? Quaternion.LookRotation(velocity) : Quaternion.identity;
                    poses[at] = Matrix4x4.TRS(positions[first + at] + (velocity * ahead), facing, Vector3.one);
                }
                Graphics.DrawMeshInstanced(mesh, 0, material, poses, length);
            }
        }
    }
}
