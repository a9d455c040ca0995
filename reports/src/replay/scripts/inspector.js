// The panel about the picked agent: what it does, needs, plans and has decided.

import { make, moment, part, say } from "./dom.js";
import { lengthOf } from "./life.js";
import { NodeViewer } from "./nodes.js";

/** @import { Life } from "./life.js" */
/** @import { Mind, Pose, Source } from "./rows.js" */
/** @import { Key, Stage } from "./stage.js" */

const RECENT_DECISIONS = 8;

export class Inspector {
  /** What is on show, so that it is written once for each frame and not for each picture. */
  #shown = { panel: "", decisions: "" };

  /**
   * @param {Source} source
   * @param {(frame: number) => void} seek
   */
  constructor(source, seek) {
    this.source = source;
    this.seek = seek;
    this.nodes = new NodeViewer(source.stage);
    part("inspector").classList.toggle("mindless", source.stage.professions.length === 0);
  }

  /**
   * @param {Life | undefined} life
   * @param {number} now A frame. One who has left by then is shown as it was last seen.
   */
  show(life, now) {
    part("inspector").hidden = !life;
    if (!life || !this.#changes("panel", `${life.id} ${now} ${life.minds.entries.length} ${life.routes.entries.length}`)) return;
    const { source } = this;
    const frame = Math.min(now, life.last);
    const pose = source.pose(life.id, frame);
    say(part("agent"), `Agent ${life.id}`);
    say(part("kind"), source.stage.kinds[life.states.entries[0]?.value.kind] ?? "");
    say(part("absent"), this.#whatIsMissing(life, now));
    say(part("when"), frame < now ? "When it left" : "Now");
    part("absent").hidden = !part("absent").textContent;
    part("present").hidden = !pose;
    if (!pose) return;

    const mind = life.minds.at(frame);
    part("facts").replaceChildren(...this.#facts(life, pose, mind, frame));
    part("blackboard").hidden = !mind?.keys.length;
    if (mind) {
      showKeys(source.stage.keys, mind.keys);
      for (const id of ["as-of", "keys-as-of"]) say(part(id), `as at ${moment(source.seconds(mind.frame))}`);
    }
    this.#showDecisions(life, frame);
    this.nodes.show(mind, () => life.formerMarks(frame));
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
  #whatIsMissing({ first, last, keptFor }, frame) {
    const { source } = this;
    if (frame < first) return `It enters at ${moment(source.seconds(first))}.`;
    if (frame > last) return `It left after ${moment(source.seconds(last))}.`;
    return keptFor ? `Its route and mind were thinned out. Ids that are multiples of ${keptFor} have theirs.` : "";
  }

  /**
   * @param {Life} life
   * @param {Pose} pose
   * @param {Mind | undefined} mind
   * @param {number} frame
   */
  #facts(life, pose, mind, frame) {
    const { goals, actions, phases, statuses, tiers, tier_distances, origin, storeys } = this.source.stage;
    const { state } = pose;
    const thinks = mind !== undefined || state.goal >= 0;
    const route = life.route(pose, frame);
    const position = `${(origin[0] + pose.x).toFixed(1)}, ${(origin[1] + pose.y).toFixed(1)}`;
    const jam = this.source.jamsAt(frame).find(({ id }) => id === life.id);
    /** @type {[string, Node | string | false | undefined][]} */
    const facts = [
      ["Stuck", jam && `from ${moment(this.source.seconds(jam.from))} to ${moment(this.source.seconds(jam.to))}`],
      ["Goal", thinks && (goals[state.goal] ?? "none")],
      ["Action", thinks && (state.action < 0 ? "none" : `${actions[state.action]}, ${phases[state.phase]}`)],
      ["Plan", mind && planOf(mind, this.source.stage)],
      ["Waits", mind?.waiting],
      ["Walk", `${statuses[state.status]}, ${pose.speed.toFixed(1)}\u00a0m/s`],
      ["Route", !life.keptFor && (route.length > 1 ? `${lengthOf(route).toFixed(0)} m to go` : "none")],
      ["At", state.level === 0 || storeys.length > 0 ? position : `${position}, level ${state.level}`],
      ["Height", storeys.length > 0 && `${pose.height.toFixed(1)} m${storeys.length > 1 ? `, storey ${state.storey + 1}` : ""}`],
      ["Party", state.inParty > 0 && (state.afterLeader ? `with agent ${life.id - state.afterLeader}` : "it leads one")],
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
  #showDecisions(life, frame) {
    const made = life.decisions(frame);
    if (!this.#changes("decisions", `${life.id} ${made.length} ${made.at(-1)?.frame}`)) return;
    const rows = made.slice(-RECENT_DECISIONS).map(({ frame: when, what, name }) => {
      const time = make("button", "", moment(this.source.seconds(when)));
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
 * @param {Stage} stage
 */
function planOf({ plan, formerGoal }, { actions, goals }) {
  if (formerGoal >= 0) return `none yet; the last was for ${goals[formerGoal]}`;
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
