// Keeps a list's filter and page in the address, as in `#/cases?merchant=shop&offset=50`. They then
// survive a reload, can be sent to a colleague, and are still there after a visit to one of its rows.
import { useEffect, useLayoutEffect, useState } from "preact/hooks";

export type Query = Partial<Record<string, string>>;

const lastPlaces = new Map<string, { query: Query; scrollY: number }>();

export const forgetQueries = (): void => lastPlaces.clear();

/** A query string without the empty values. */
export function queryString(query: Record<string, string | number | undefined>): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
}

/** An address with no query means the list as it was left. */
function currentQuery(path: string): Query {
  const [, text] = location.hash.split("?");
  if (text === undefined) return lastPlaces.get(path)?.query ?? {};
  return Object.fromEntries(new URLSearchParams(text));
}

const isAt = (path: string): boolean => location.hash.split("?")[0] === `#/${path}`;

/** `change` merges its argument into the query, and goes to the first page unless it has an offset. */
export function useQuery(path: string): [query: Query, change: (changes: Query) => void] {
  const [query, setQuery] = useState(() => currentQuery(path));

  useLayoutEffect(() => {
    if (!isAt(path)) return;
    const text = queryString(query);
    history.replaceState(null, "", `#/${path}${text && `?${text}`}`);
    lastPlaces.set(path, { scrollY: 0, ...lastPlaces.get(path), query });
  }, [path, query]);

  useEffect(() => {
    const follow = (): void => {
      if (isAt(path)) setQuery({ ...currentQuery(path) });
    };
    const noteScroll = (): void => {
      const place = lastPlaces.get(path);
      if (place !== undefined && isAt(path)) place.scrollY = scrollY;
    };
    addEventListener("hashchange", follow);
    addEventListener("click", noteScroll, { capture: true });
    return () => {
      removeEventListener("hashchange", follow);
      removeEventListener("click", noteScroll, { capture: true });
    };
  }, [path]);

  return [query, (changes) => setQuery((before) => ({ ...before, offset: "", ...changes }))];
}

/** Scrolls to where the list was left, once its rows are there. */
export function useScrollBack(path: string, hasRows: boolean): void {
  const [target, setTarget] = useState(() => lastPlaces.get(path)?.scrollY);
  useLayoutEffect(() => {
    if (!hasRows || target === undefined) return;
    scrollTo(0, target);
    setTarget(undefined);
  }, [hasRows, target]);
}

export const offsetOf = ({ offset }: Query): number => Math.max(0, Math.trunc(Number(offset)) || 0);
