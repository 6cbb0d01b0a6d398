import { readFileSync } from "node:fs";
import { validate } from "dockerfile-utils";
import { describe, expect, it } from "vitest";
import { SUPPORTED_NODE } from "../bin/relaunch.js";
import { packageFile } from "../service/package-file.ts";

const read = (path) => readFileSync(packageFile(path), "utf8");
const dockerfile = read("deploy/Dockerfile");

describe("the Dockerfile", () => {
  it("passes the linter", () => {
    expect(validate(dockerfile)).toEqual([]);
  });

  it("runs the supported Node, under a numeric user that Kubernetes can see is not root", () => {
    const versions = [...dockerfile.matchAll(/^FROM node:([\d.]+)/gm)].map(([, it]) => it);
    expect(versions).toEqual([SUPPORTED_NODE, SUPPORTED_NODE]);
    expect(dockerfile).toMatch(/^USER 1000:1000$/m);
  });

  it("builds the image with every command when no target is named", () => {
    expect(dockerfile.match(/^FROM .*/gm).at(-1)).toBe("FROM runtime AS full");
  });

  it("is sent none of the files that hold secrets", () => {
    const secrets = ["**/.surgegate", "**/.dev.vars", "**/.env", "deploy/compose/private"];
    expect(read(".dockerignore").split("\n")).toEqual(expect.arrayContaining(secrets));
  });
});
