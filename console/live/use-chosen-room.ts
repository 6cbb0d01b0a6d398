import { useLayoutEffect } from "preact/hooks";
import type { RoomStatus } from "../../contracts/messages/admitter.ts";

const ROOM_KEY = "surgegate-room";

/**
 * The name of the room to show: the one in the address, or else the one that this tab showed last,
 * or else the first. It may be one that the config does not have. No other room is then shown in its
 * place, since the controls would act on that one.
 */
export function useChosenRoom(
  inAddress: string | undefined,
  rooms: RoomStatus[],
): string | undefined {
  const remembered = rooms.length > 0 ? sessionStorage.getItem(ROOM_KEY) : null;
  const name = inAddress || (remembered ?? rooms[0]?.name);
  const isKnown = rooms.some((room) => room.name === name);
  useLayoutEffect(() => {
    if (name !== undefined && isKnown) sessionStorage.setItem(ROOM_KEY, name);
  }, [name, isKnown]);
  return name;
}
