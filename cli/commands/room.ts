import { Command } from "commander";
import { roomStatusSchema } from "../../contracts/messages/admitter.ts";
import { describeRoom } from "../inspect/describe-status.ts";
import {
  installationCommand,
  type InstallationOptions,
  openInstallation,
} from "../installation.ts";
import { print } from "../program.ts";

interface RoomOptions extends InstallationOptions {
  message?: string;
}

/** A subcommand that posts to the admitter's endpoint of the same name, and prints the room. */
function roomAction(action: string, description: string): Command {
  return installationCommand(action, description)
    .argument("<room>", "the room's name in the config")
    .action(async (room: string, options: RoomOptions) => {
      const { call } = await openInstallation(options);
      const path = `/v1/rooms/${encodeURIComponent(room)}/${action}`;
      const status = await call("admitter", path, roomStatusSchema, { message: options.message });
      print(options, status, () => describeRoom(status));
    });
}

export function roomCommand(): Command {
  const end = roomAction("end", "end a room now, and tell everyone who waits").option(
    "-m, --message <text>",
    'what they are shown, such as "Sold out"',
  );
  return new Command("room")
    .description("pause, end or resume a room, with an operator's token in SURGEGATE_TOKEN")
    .addCommand(roomAction("pause", "stop admitting; people keep their places"))
    .addCommand(end)
    .addCommand(roomAction("resume", "admit again after a pause or an end"));
}
