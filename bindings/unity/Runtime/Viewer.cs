using System.Numerics;

namespace Throng
{
    /// <summary>A camera or a player that level of detail measures from.</summary>
    public readonly struct Viewer
    {
        private readonly throng_viewer raw;

        /// <summary>A viewer. The field of view is in radians from left to right, and 0 is all round.</summary>
        public Viewer(Vector3 position, Vector3 forward = default, float fieldOfView = 0)
        {
            raw = new throng_viewer { position = throng_vec3.Of(position), forward = throng_vec3.Of(forward), field_of_view = fieldOfView };
        }

        /// <summary>Where it is.</summary>
        public Vector3 Position => raw.position.Vector;
    }
}
