#nullable enable
using System;
using System.Numerics;

namespace Throng
{
    // What a game does to its agents. A point must be within 1 m of walkable ground.
    public sealed unsafe partial class Simulation
    {
        /// <summary>Brings an agent in. With no profession it stands until it has a destination. A radius or speed of 0 is the usual one.</summary>
        public AgentId Spawn(Vector3 position, string? profession = null, float radius = 0, float speed = 0, sbyte priority = 0)
        {
            using var it = Hold();
            using var text = new Utf8(profession);
            var newcomer = new throng_newcomer
            {
                position = throng_vec3.Of(position),
                radius = radius,
                speed = speed,
                profession = text.Bytes,
                priority = priority,
            };
            uint agent;
            it.Check(Native.throng_spawn(it, &newcomer, &agent));
            return new AgentId(agent);
        }

        /// <summary>Takes an agent out, and releases whatever it had claimed.</summary>
        public void Despawn(AgentId agent)
        {
            using var it = Hold();
            it.Check(Native.throng_despawn(it, agent.Value));
        }

        /// <summary>Teleports an agent.</summary>
        public void SetPosition(AgentId agent, Vector3 position)
        {
            using var it = Hold();
            it.Check(Native.throng_set_position(it, agent.Value, (throng_vec3*)&position));
        }

        /// <summary>Sends an agent with no profession to stand at a point.</summary>
        public void SetDestination(AgentId agent, Vector3 destination)
        {
            using var it = Hold();
            it.Check(Native.throng_set_destination(it, agent.Value, (throng_vec3*)&destination));
        }

        /// <summary>Interrupts an agent and sends it to stand at a point, until <see cref="HandBack"/>.</summary>
        public void Order(AgentId agent, Vector3 destination)
        {
            using var it = Hold();
            it.Check(Native.throng_order(it, agent.Value, (throng_vec3*)&destination));
        }

        /// <summary>Moves a body that the game controls, such as the player; call it each frame. It may leave the ground.</summary>
        public void MoveBody(AgentId agent, Vector3 position, Vector3 velocity)
        {
            using var it = Hold();
            it.Check(Native.throng_move_body(it, agent.Value, (throng_vec3*)&position, (throng_vec3*)&velocity));
        }

        /// <summary>Returns an agent to its own affairs, after it was ordered or moved.</summary>
        public void HandBack(AgentId agent)
        {
            using var it = Hold();
            it.Check(Native.throng_hand_back(it, agent.Value));
        }

        /// <summary>Ends an agent's action, so that it plans again.</summary>
        public void Interrupt(AgentId agent)
        {
            using var it = Hold();
            it.Check(Native.throng_interrupt(it, agent.Value));
        }

        /// <summary>Ends the action that an agent is performing, as when its animation has ended.</summary>
        public void FinishAction(AgentId agent, bool completed = true)
        {
            using var it = Hold();
            it.Check(Native.throng_finish_action(it, agent.Value, completed));
        }

        /// <summary>Ends an agent's passage over a link, as when its animation has ended.</summary>
        public void FinishLink(AgentId agent)
        {
            using var it = Hold();
            it.Check(Native.throng_finish_link(it, agent.Value));
        }

        /// <summary>Sets an agent's free walking speed.</summary>
        public void SetSpeed(AgentId agent, float speed)
        {
            using var it = Hold();
            it.Check(Native.throng_set_speed(it, agent.Value, speed));
        }

        /// <summary>Sets an agent's size.</summary>
        public void SetRadius(AgentId agent, float radius)
        {
            using var it = Hold();
            it.Check(Native.throng_set_radius(it, agent.Value, radius));
        }

        /// <summary>Makes agents into a party, which stays together. The first leads.</summary>
        public void FormParty(ReadOnlySpan<AgentId> members)
        {
            using var it = Hold();
            fixed (AgentId* first = members)
            {
                it.Check(Native.throng_form_party(it, (uint*)first, (UIntPtr)members.Length));
            }
        }

        /// <summary>Takes an agent out of its party.</summary>
        public void LeaveParty(AgentId agent)
        {
            using var it = Hold();
            it.Check(Native.throng_leave_party(it, agent.Value));
        }

        /// <summary>Sets one of an agent's keys, or with null one of the world's.</summary>
        public void SetKey(AgentId? agent, string key, int value)
        {
            using var it = Hold();
            using var text = new Utf8(key);
            it.Check(Native.throng_set_key(it, agent?.Value ?? Native.THRONG_NOBODY, text.Bytes, value));
        }

        /// <summary>One of an agent's keys, or with null one of the world's.</summary>
        public int GetKey(AgentId? agent, string key)
        {
            using var it = Hold();
            using var text = new Utf8(key);
            int value;
            it.Check(Native.throng_get_key(it, agent?.Value ?? Native.THRONG_NOBODY, text.Bytes, &value));
            return value;
        }

        /// <summary>Replaces the viewers. Call it each frame with where the cameras are.</summary>
        public void SetViewers(ReadOnlySpan<Viewer> viewers)
        {
            using var it = Hold();
            fixed (Viewer* first = viewers)
            {
                it.Check(Native.throng_set_viewers(it, (throng_viewer*)first, (UIntPtr)viewers.Length));
            }
        }
    }
}
