import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { readAccountList } from "./account-list.ts";
import { linksCsv } from "./links-csv.ts";

const accountsIn = (text, column?) =>
  readAccountList(text, column).accounts.map((it) => it.account);

it.each([
  ["one a line", "007\nkim@shop.example"],
  ["one a line, padded, with empty lines", "\r\n 007 \r\n\r\nkim@shop.example\r\n"],
  ["a header", "account\n007\nkim@shop.example\n"],
  ["another name and case", 'Name,User ID\n"Sato, Kei",007\nKim,kim@shop.example\n'],
  ["semicolons and a hint", "sep=;\nname;ACCOUNT\nSato, Kei;007\nKim;kim@shop.example\n"],
  ["tabs and old Mac line ends", "name\taccount\r\t007\rKim\tkim@shop.example\r"],
  ["a title and empty rows", "Members,\n,\nname,account\nKei,007\n,\nKim,kim@shop.example\n"],
  ["a title that could be a header", "Members\nEmail\n007\nkim@shop.example\n"],
  ["a lane that could be a header", "User,Lane\n007,members\nkim@shop.example,members\n"],
  ["account beside other ids", "id,email,account\n1,a@b,007\n2,c@d,kim@shop.example\n"],
  ["kept zeros", "account\n'007\nkim@shop.example\n"],
  [
    "a repeated header and accounts",
    "account\n007\nkim@shop.example\naccount\nKIM@shop.example\n007",
  ],
  ["Japanese titles", "氏名,会員ＩＤ\n佐藤,007\n金,kim@shop.example\n"],
])("reads a list with %s", (_, text) => {
  expect(accountsIn(text)).toEqual(["007", "kim@shop.example"]);
});

it("takes the column that is named", () => {
  expect(accountsIn("Kunde;E-Mail\n1;a@b\n", "kunde")).toEqual(["1"]);
});

it.each([
  ["id,email\n1,a@b\n", 'line 1: the accounts could be in "id" or "email"; choose with --column'],
  ["Kunde;Ort\n1;Bonn\n", 'line 1: "Kunde;Ort" does not look like one account'],
  ["name,account\nKei,1\nKim,\n", 'line 3: the column "account" is empty'],
  ["name,account\nSato, Kei,1\n", "line 2: it has more cells than the header"],
  ["account\n1.23457E+15\n", "line 2: a spreadsheet has rounded 1.23457E+15"],
  ["account,lane\n1,a\n1,b\n", "line 3: 1 is also on line 2, with another lane"],
  ['account\n"1\n2\n', "Quote Not Closed"],
  ["ann\nmail\nbo\n", 'line 2: "mail" may be the header or an account'],
  ["account\n", "it has no accounts"],
])("refuses %j", (text, message) => {
  expect(() => readAccountList(text)).toThrow(message);
});

it("writes cells that a spreadsheet shows as they are", () => {
  const cells = ["=1+1", "@a", "＋1", "007", "1234567890123456", 'a,"b"', "佐藤"];
  const csv = linksCsv(
    ["-a", "b", "c", "d", "e", "f", "g"],
    [{ cells, link: "https://a.example/" }],
  );
  expect(csv).toMatch(/^\ufeff/);
  expect(parse(csv, { bom: true })).toEqual([
    ["'-a", "b", "c", "d", "e", "f", "g", "link"],
    ["'=1+1", "'@a", "'＋1", "'007", "'1234567890123456", 'a,"b"', "佐藤", "https://a.example/"],
  ]);
});
