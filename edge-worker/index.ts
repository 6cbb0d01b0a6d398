// What runs under Node too: the renderer's share, and the room's code for simulations.
// The Worker itself starts in worker.ts.
export { templateProblem } from "./page/template.ts";
export { type Clock } from "./relay/clock.ts";
export { RoomLink } from "./relay/room-link.ts";
export { Shard } from "./relay/shard.ts";
export { type Ticket } from "./room/messages.ts";
export { Room } from "./room/room.ts";
export { type Sql } from "./room/storage.ts";
export {
  COMPATIBILITY_DATE,
  OBJECT_CLASSES,
  type PageSettings,
  type RoomRules,
  type WorkerSettings,
} from "./settings.ts";
