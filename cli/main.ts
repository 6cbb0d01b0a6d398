import { clockCommand } from "./commands/clock.ts";
import { backupCommand, restoreCommand } from "./commands/backup.ts";
import { demoCommand } from "./commands/demo.ts";
import { doctorCommand } from "./commands/doctor.ts";
import { gamedayCommand } from "./commands/gameday.ts";
import { gapCommand } from "./commands/gap.ts";
import { initCommand } from "./commands/init.ts";
import { inviteCommand } from "./commands/invite.ts";
import { ledgerCommand } from "./commands/ledger.ts";
import { reconcileCommand } from "./commands/reconcile.ts";
import { rehearseCommand } from "./commands/rehearse.ts";
import { renderCommand } from "./commands/render.ts";
import { reportCommand } from "./commands/report.ts";
import { roomCommand } from "./commands/room.ts";
import { serveCommand } from "./commands/serve.ts";
import { simulateCommand } from "./commands/simulate.ts";
import { statusCommand } from "./commands/status.ts";
import { upCommand } from "./commands/up.ts";
import { validateCommand } from "./commands/validate.ts";
import { runProgram } from "./run.ts";

await runProgram([
  initCommand(),
  validateCommand(),
  upCommand(),
  renderCommand(),
  serveCommand(),
  inviteCommand(),
  statusCommand(),
  roomCommand(),
  doctorCommand(),
  reportCommand(),
  demoCommand(),
  rehearseCommand(),
  simulateCommand(),
  gamedayCommand(),
  ledgerCommand(),
  reconcileCommand(),
  backupCommand(),
  restoreCommand(),
  gapCommand(),
  clockCommand(),
]);
