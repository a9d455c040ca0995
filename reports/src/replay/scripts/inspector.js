// The panel about the picked agent: what it does, needs, plans and has decided.

import { make, moment, part, say } from "./dom.js";
import { lengthOf } from "./life.js";
import { NodeViewer } from "./nodes.js";

/** @import { Film, Pose } from "./film.js" */
/** @import { Life, Mind } from "./life.js" */
/** @import { Key } from "./stage.js" */

const RECENT_DECISIONS = 8;

export class Inspector {
  /** What is on show, so that it is written once for each frame and not for each picture. */
  #shown = { panel: "", decisions: "" };

  /**
   * @param {Film} film
   * @param {(frame: number) => void} seek
   */
  constructor(film, seek) {
    this.film = film;
    this.seek = seek;
    this.nodes = new NodeViewer(film.stage.professions);
    part("inspector").classList.toggle("mindless", film.stage.professions.length === 0);
  }

  /**
   * @param {Life | undefined} life
   * @param {number} frame
   */
  show(life, frame) {
    part("inspector").hidden = !life;
    if (!life || !this.#changes("panel", `${life.agent.id} ${frame}`)) return;
    const { film } = this;
    const pose = film.pose(life.agent, frame);
    say(part("agent"), `Agent ${life.agent.id}`);
    say(part("kind"), film.stage.kinds[film.pose(life.agent, life.agent.first)?.state.kind ?? 0]);
    say(part("absent"), this.#whatIsMissing(life, frame));
    part("absent").hidden = !part("absent").textContent;
    part("present").hidden = !pose;
    if (!pose) return;

    const mind = life.minds.at(frame);
    part("facts").replaceChildren(...this.#facts(life, pose, mind, frame));
    part("blackboard").hidden = !mind?.keys.length;
    if (mind) {
      showKeys(film.stage.keys, mind.keys);
      say(part("as-of"), `as at ${moment(film.seconds(mind.frame / film.extent.frame_step))}`);
    }
    this.#showDecisions(life, frame);
    this.nodes.show(mind);
  }

  /**
   * @param {"panel" | "decisions"} what
   * @param {string} signature
   */
  #changes(what, signature) {
    const before = this.#shown[what];
    this.#shown[what] = signature;
    return before !== signature;
  }

  /**
   * @param {Life} life
   * @param {number} frame
   */
  #whatIsMissing({ agent, thinnedOut }, frame) {
    const { film } = this;
    if (frame < agent.first) return `It enters at ${moment(film.seconds(agent.first))}.`;
    if (frame > agent.last) return `It left after ${moment(film.seconds(agent.last))}.`;
    if (!thinnedOut) return "";
    const step = film.extent.mind_step;
    return `Its route and mind were thinned out. Ids that are multiples of ${step} have theirs.`;
  }

  /**
   * @param {Life} life
   * @param {Pose} pose
   * @param {Mind | undefined} mind
   * @param {number} frame
   */
  #facts(life, pose, mind, frame) {
    const { goals, actions, phases, statuses, tiers, tier_distances, origin } = this.film.stage;
    const { state } = pose;
    const thinks = mind !== undefined || state.goal >= 0;
    const route = life.route(pose, frame);
    const position = `${(origin[0] + pose.x).toFixed(1)}, ${(origin[1] + pose.y).toFixed(1)}`;
    /** @type {[string, Node | string | false | undefined][]} */
    const facts = [
      ["Goal", thinks && (goals[state.goal] ?? "none")],
      ["Action", thinks && (state.action < 0 ? "none" : `${actions[state.action]}, ${phases[state.phase]}`)],
      ["Plan", mind && planOf(mind, actions)],
      ["Waits", mind?.waiting],
      ["Walk", `${statuses[state.status]}, ${pose.speed.toFixed(1)}\u00a0m/s`],
      ["Route", !life.thinnedOut && (route.length > 1 ? `${lengthOf(route).toFixed(0)} m to go` : "none")],
      ["At", state.level === 0 ? position : `${position}, level ${state.level}`],
      ["Tier", tier_distances.length > 0 && tiers[state.tier]],
    ];
    return facts.flatMap(([name, value]) =>
      value ? [make("dt", "", name), make("dd", name.toLowerCase(), value)] : [],
    );
  }

  /**
   * @param {Life} life
   * @param {number} frame
   */
  #showDecisions({ agent, decisions }, frame) {
    const made = decisions.filter((decision) => decision.frame <= frame);
    if (!this.#changes("decisions", `${agent.id} ${made.length}`)) return;
    const rows = made.slice(-RECENT_DECISIONS).map(({ frame: when, what, name }) => {
      const time = make("button", "", moment(this.film.seconds(when)));
      time.title = "Go to this moment";
      time.addEventListener("click", () => this.seek(when));
      return make("li", what, time, make("span", "what", what), make("span", "name", name));
    });
    if (rows.length === 0) rows.push(make("li", "", make("span", "nothing", "none yet")));
    part("decisions").replaceChildren(...rows.reverse());
  }
}

/**
 * @param {Mind} mind
 * @param {string[]} actions
 */
function planOf({ plan }, actions) {
  const steps = plan.map(({ action, cost }) =>
    make("li", "", make("span", "step", actions[action]), " ", make("span", "cost", `cost ${cost}`)),
  );
  return steps.length > 0 ? make("ol", "", ...steps) : "none";
}

/**
 * Needs as bars, and every other key as a tag.
 * @param {Key[]} keys
 * @param {number[]} values
 */
function showKeys(keys, values) {
  const [bars, tags] = [new DocumentFragment(), new DocumentFragment()];
  keys.forEach(({ name, range, need, urgent, world }, index) => {
    const value = values[index];
    if (need && range) {
      const unmet = urgent !== null && value >= urgent[0] && value <= urgent[1];
      const bar = make("span", unmet ? "meter urgent" : "meter");
      bar.style.setProperty("--share", `${(100 * (value - range[0])) / (range[1] - range[0] || 1)}%`);
      bars.append(make("span", "name", name), bar, make("span", "value", `${unmet ? "! " : ""}${value}`));
    } else {
      const text = range ? `${name} ${value}` : `${value ? "✓" : "✗"} ${name}`;
      const tag = tags.appendChild(make("li", range || value ? "" : "unset", text));
      tag.title = world ? "A key of the world" : "A key of this agent";
    }
  });
  part("needs").replaceChildren(bars);
  part("keys").replaceChildren(tags);
}
