import { useEffect, useState } from "preact/hooks";

/** Returns the segments of the URL's hash, such as `["cases", "12"]` for `#/cases/12`, without any query. */
export function useRoute(): (string | undefined)[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => {
      setHash(location.hash);
      scrollTo(0, 0);
    };
    addEventListener("hashchange", follow);
    // The hash may have changed between the first render and this effect.
    setHash(location.hash);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return hash.replace(/\?.*/, "").split("/").slice(1);
}
