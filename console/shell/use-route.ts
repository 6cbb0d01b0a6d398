import { useEffect, useState } from "preact/hooks";

/** The parts of `#/cases/12`. */
export function useRoute(): (string | undefined)[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => {
      setHash(location.hash);
      scrollTo(0, 0);
    };
    addEventListener("hashchange", follow);
    // It may have changed since the first drawing.
    setHash(location.hash);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return hash.split("/").slice(1);
}
