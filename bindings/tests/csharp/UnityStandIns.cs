// The little of Unity that the sample uses, so that the sample is compiled and run without an editor.
// They follow Unity's scripting reference, and prove nothing about Unity itself.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 one => new(1, 1, 1);

        public float sqrMagnitude => (x * x) + (y * y) + (z * z);

        public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);

        public static Vector3 operator *(Vector3 a, float by) => new(a.x * by, a.y * by, a.z * by);
    }

    public struct Quaternion
    {
        public static Quaternion identity => default;

        public static Quaternion LookRotation(Vector3 forward) => default;
    }

    public struct Matrix4x4
    {
        public Vector3 Position;

        public static Matrix4x4 TRS(Vector3 position, Quaternion rotation, Vector3 scale) => new() { Position = position };
    }

    public class Mesh { }

    public class Material { }

    public class Transform { public Vector3 position; }

    public class SerializeField : Attribute { }

    public static class Time { public static float deltaTime => 0.04f; }

    public static class Graphics
    {
        public static readonly List<Vector3> Drawn = new();

        public static void DrawMeshInstanced(Mesh mesh, int submesh, Material material, Matrix4x4[] poses, int count) =>
            Drawn.AddRange(poses.Take(count).Select(pose => pose.Position));
    }

    public class MonoBehaviour
    {
        private const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;

        public Transform transform { get; } = new();

        public MonoBehaviour Assign(string field, object value)
        {
            GetType().GetField(field, Private).SetValue(this, value);
            return this;
        }

        public MonoBehaviour Send(string message)
        {
            GetType().GetMethod(message, Private).Invoke(this, null);
            return this;
        }
    }
}

namespace UnityEngine.AI
{
    public struct NavMeshTriangulation
    {
        public Vector3[] vertices;
        public int[] indices;
    }

    public static class NavMesh
    {
        public static NavMeshTriangulation Planted;

        public static NavMeshTriangulation CalculateTriangulation() => Planted;
    }
}
