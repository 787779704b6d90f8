/** What the scoreboard says of our plugin in a server: its cost, and how to get it. */

import { h } from "../lib/dom.js";

const micro = (time) => `${Math.round(time).toLocaleString("en")} µs`;

/** A column's median, over the formats in which both the stock parser and the plugin ran. */
export function usualCost({ costs, plugin_for }) {
  const times = Object.values(costs)
    .filter(({ stock, plugin }) => stock && plugin)
    .map((cost) => plugin_for ? cost.plugin : cost.stock)
    .sort((a, b) => a - b);
  return times.length > 0 && micro(times[times.length >> 1]);
}

export function costOf({ costs }, format) {
  const { stock, plugin } = costs[format] ?? {};
  const times = [
    plugin && `${micro(plugin)} with the plugin`,
    stock && `${micro(stock)} with the stock parser`,
  ].filter(Boolean);
  return times.length > 0 && h("p", {}, `A chunk costs the server ${times.join(", and ")}.`);
}

export function howToGet({ plugin_for }, format) {
  return [
    h("p", {}, "This writes the plugin, and prints how to start the server with it:"),
    h(
      "pre.sample",
      {},
      `chunkscope plugin ${plugin_for} --format ${format} --out chunkscope-plugin`,
    ),
  ];
}
