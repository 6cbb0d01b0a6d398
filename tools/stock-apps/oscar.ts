// A django-oscar shop on gunicorn and SQLite, from PyPI.
import { randomBytes } from "node:crypto";
import { cp, mkdir } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { execa } from "execa";
import { stockAppFile } from "./files.ts";
import { answersOk, startChild } from "../programs/child.ts";
import { cachedFolder } from "../programs/find.ts";
import { freePort, urlOf } from "../programs/ports.ts";
import {
  CUSTOMER_PASSWORD,
  fingerprintOf,
  type StockApp,
  type StockAppOptions,
} from "./stock-app.ts";

const PROJECT = stockAppFile("oscar-project");
const GUEST_CHECKOUT = {
  PYTHONPATH: [PROJECT, stockAppFile("oscar-guests")].join(delimiter),
  DJANGO_SETTINGS_MODULE: "guest_settings",
};
const CUSTOMERS = 10_000;

export interface OscarOptions extends StockAppOptions {
  /** Django's ALLOWED_HOSTS: the names by which visitors know the shop. */
  hosts: string[];
  /** Lets visitors order without signing in. */
  allowsGuests?: boolean;
}

export interface OscarOrder {
  number: string;
  email: string;
  addressLine: string;
}

export interface Oscar extends StockApp {
  /** That of gunicorn's main process, whose children are the workers. */
  pid: number;
  /** The orders in the shop's own database, oldest first. */
  orders: () => OscarOrder[];
}

function environment(dataDir: string, hosts: string[]): NodeJS.ProcessEnv {
  return {
    PYTHONPATH: PROJECT,
    // Python would otherwise write its cache into the checkout.
    PYTHONDONTWRITEBYTECODE: "1",
    DJANGO_SETTINGS_MODULE: "settings",
    SHOP_DATA: dataDir,
    SHOP_HOSTS: hosts.join(","),
    SHOP_SECRET_KEY: randomBytes(32).toString("hex"),
  };
}

/** Fills the folder with a virtual environment, and with a migrated database to copy from. */
async function install(folder: string): Promise<void> {
  console.error("Fetching django-oscar and gunicorn from PyPI.");
  const python = join(folder, "venv/bin/python");
  await execa`python3 -m venv ${join(folder, "venv")}`;
  await execa`${python} -m pip install --quiet --disable-pip-version-check --requirement ${join(PROJECT, "requirements.txt")}`;
  const data = join(folder, "data");
  await mkdir(data);
  const env = environment(data, []);
  await execa({ env })`${python} ${join(PROJECT, "set_up.py")} ${CUSTOMERS} ${CUSTOMER_PASSWORD}`;
}

function readOrders(dataDir: string): OscarOrder[] {
  using database = new DatabaseSync(join(dataDir, "shop.sqlite3"), { timeout: 30_000 });
  const query = database.prepare(`
    select number, coalesce(email, guest_email) as email, line1 as addressLine
    from order_order
    left join auth_user on auth_user.id = user_id
    join order_shippingaddress on order_shippingaddress.id = shipping_address_id
    order by order_order.id`);
  return query.all().map((row) => ({
    number: String(row.number),
    email: String(row.email),
    addressLine: String(row.addressLine),
  }));
}

/** It sells product 1 at /catalogue/teapot_1/, and `customer1@shop.example` can sign in. */
export async function startOscar(options: OscarOptions): Promise<Oscar> {
  const { dataDir, hosts, workers = 2, allowsGuests, onLine } = options;
  const installed = await cachedFolder(`django-oscar-${await fingerprintOf(PROJECT)}`, install);
  await cp(join(installed, "data"), dataDir, { recursive: true });

  const port = await freePort();
  const url = urlOf(port);
  const server = ["--bind", `127.0.0.1:${port}`, "--workers", String(workers), "--preload"];
  const { pid, stop } = await startChild({
    name: "django-oscar",
    file: join(installed, "venv/bin/python"),
    args: [
      "-m",
      "gunicorn",
      ...server,
      "--no-control-socket",
      "django.core.wsgi:get_wsgi_application()",
    ],
    env: { ...environment(dataDir, hosts), ...(allowsGuests && GUEST_CHECKOUT) },
    isReady: answersOk(`${url}/static/oscar/favicon.ico`),
    onLine,
  });
  return { url, pid, stop, orders: () => readOrders(dataDir) };
}
