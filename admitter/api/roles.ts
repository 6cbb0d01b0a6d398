import type { Role } from "../../service/http/auth.ts";

export const READERS: Role[] = ["viewer", "operator", "finance"];
