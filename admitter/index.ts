export { startAdmitter } from "./start.ts";
