// Runs the control law on traffic that a test writes out. tools/simulator/ runs it in a closed loop.
import { LATENCY_BUCKETS, PASS_AGE_BINS } from "../../contracts/messages/filter.ts";
import { loadedConfig } from "../../test/support/fixtures.ts";
import { policyFrom } from "../law/inputs.ts";
import { decide } from "../law/law.ts";
import { initialState } from "../law/state.ts";
import { addLists } from "../numbers.ts";
import { histogram } from "./reports.ts";

/** A visit is four requests in its first second. `slow` is more answers, as [count, ms]. */
function routeOf(name, { requests, answers = requests, latencyMs, slow = [0, 1] }) {
  return {
    name,
    ungated: 0,
    gated: requests + slow[0],
    latency: addLists([histogram(answers, latencyMs), histogram(...slow)], LATENCY_BUCKETS),
    byPassAge: PASS_AGE_BINS.map((_, bin) => (bin === 0 ? requests : 0)),
  };
}

function trafficOf(second, brakeUnits) {
  const {
    offered = 100,
    latencyMs = 8,
    capacity = Infinity,
    errors = 0,
    slow,
    routes = {},
  } = second;
  const requests = Math.round(Math.min(offered, brakeUnits ?? Infinity));
  const main = { requests, answers: Math.min(requests, capacity), latencyMs, slow };
  return {
    routes: Object.entries({ "/*": main, ...routes }).map(([name, route]) => routeOf(name, route)),
    tokens: { forwarded: requests, shed: offered - requests },
    errorsPerSecond: errors,
  };
}

/** Returns a function that runs some seconds of steady traffic and gives the last decision. */
export function lawWith(settings = {}, state = initialState()) {
  const policy = policyFrom(loadedConfig({ rooms: { sale: {} }, ...settings }).config);
  let decision = null;
  function run(seconds, second = {}) {
    const { offered = 100, cpu, query = "cpu", silent, waiting = 500, issued } = second;
    const signal = { name: "tidb-cpu", query, limit: 0.65, unit: "ratio", windowSeconds: null };
    for (let at = 0; at < seconds; at++) {
      const observation = {
        traffic: silent ? null : trafficOf(second, decision?.brakeUnits),
        signals: cpu === undefined ? [] : [{ ...signal, value: cpu }],
        issuedPerSecond: issued ?? offered / 4,
        arrivalsPerSecond: waiting / 10,
        waiting,
        isEdgeDown: second.isEdgeDown,
      };
      decision = decide(state, observation, policy, decision);
      run.decisions.push(decision);
    }
    return decision;
  }
  return Object.assign(run, { state, decisions: [] });
}
