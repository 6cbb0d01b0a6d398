export { connectionLimit } from "./connection-limit.ts";
export { serveEdge } from "./edge.ts";
