import type { Translation } from "./translation.ts";

export const de: Translation = {
  page: {
    title: "Warteraum",
    joiningHeading: "Gerade ist viel los",
    joiningMessage: "Wir lassen alle nach und nach herein, in der Reihenfolge ihrer Ankunft.",
    earlyHeading: "Sie sind früh dran",
    earlyMessage:
      "Zum Start werden die Plätze unter allen Wartenden ausgelost. Früher zu kommen bringt keinen Vorteil.",
    waitingHeading: "Sie sind in der Warteschlange",
    waitingMessage: "Sobald Sie an der Reihe sind, geht es automatisch weiter.",
    calledHeading: "Sie sind an der Reihe",
    calledMessage: "Wir leiten Sie jetzt weiter.",
    pausedHeading: "Der Einlass ist pausiert",
    pausedMessage: "Niemand verliert seinen Platz. Es geht so bald wie möglich weiter.",
    lapsedHeading: "Ihr Platz ist verfallen",
    lapsedMessage:
      "Wir konnten Ihren Platz nicht länger freihalten. Sie können sich gern erneut anstellen.",
    endedHeading: "Diese Aktion ist beendet",
    endedMessage: "Es wird niemand mehr eingelassen. Vielen Dank für Ihren Besuch.",
    cookiesHeading: "Bitte erlauben Sie Cookies",
    cookiesMessage:
      "Ein Cookie sichert Ihren Platz. Erlauben Sie Cookies für diese Website und laden Sie die Seite neu.",
    refusedHeading: "Gerade ist viel los",
    refusedMessage: "Die Website konnte Ihr Formular gerade nicht annehmen.",
    sentHeading: "Dieses Formular wurde schon gesendet",
    sentMessage:
      "Wir haben es kein zweites Mal gesendet. Senden Sie es nur erneut, wenn Sie den Vorgang wiederholen möchten.",
    position: "Ihr Platz in der Warteschlange",
    countdown: "Start in",
    progress: "Fortschritt in der Warteschlange",
    eta: "Wartezeit (ca.)",
    etaSoon: "Unter einer Minute",
    etaRange: "{from} – {to}",
    closingTab:
      "Sie können diesen Tab neu laden oder schließen, ohne Ihren Platz zu verlieren. Sobald Sie an der Reihe sind, haben Sie {claimWindow} Zeit, in diesem Browser zurückzukehren.",
    campaignClosed: "Die Aktion ist beendet. Für Einkäufe gibt es daher keine Prämien mehr.",
    reconnecting: "Verbindung wird wiederhergestellt …",
    needsScript: "Bitte aktivieren Sie JavaScript, um sich anzustellen.",
    join: "Anstellen",
    rejoin: "Erneut anstellen",
    reset:
      "Die Warteschlange wurde neu gestartet, und alle erhalten einen neuen Platz. Sie müssen sich nicht erneut anstellen.",
    formUnsent: "Ihr Formular wurde noch nicht gesendet.",
    formWhy:
      "Ihre Zeit auf der Website ist abgelaufen, oder während der Eingabe hat sich eine Warteschlange gebildet.",
    formKept: "Lassen Sie diesen Tab geöffnet, dann senden wir es für Sie.",
    formTooLarge:
      "Dateien und sehr große Formulare können wir nicht aufbewahren. Bitte gehen Sie zurück und senden Sie es erneut.",
    formNotKept:
      "Zu Ihrer Sicherheit können wir es nicht für Sie senden. Bitte gehen Sie zurück und senden Sie es erneut.",
    formManual:
      "Ohne JavaScript geht es nicht automatisch weiter. Fahren Sie hier fort, sobald Sie an der Reihe sind.",
    tooManyJoins:
      "Aus Ihrem Netzwerk stellen sich zu viele Personen an, daher haben Sie noch keinen Platz. Bitte warten Sie einen Moment.",
    checkFailed:
      "Die Sicherheitsprüfung ist fehlgeschlagen, daher haben Sie noch keinen Platz. Falls das so bleibt, schalten Sie Inhaltsblocker aus.",
    cannotJoin:
      "Wegen eines Problems bei uns können Sie sich gerade nicht anstellen. Bitte warten Sie einen Moment.",
    send: "Formular senden",
    sendAgain: "Erneut senden",
    backToForm: "Zurück zum Formular",
    toSite: "Zur Website",
    uninvitedHeading: "Zugang nur mit Einladung",
    uninvitedMessage: "Wenn Sie eingeladen wurden, öffnen Sie bitte den Link in Ihrer Einladung.",
    inviteInvalid:
      "Ihre Einladung ist ungültig. Prüfen Sie, ob Sie den vollständigen Link geöffnet haben.",
    inviteExpired: "Ihre Einladung ist abgelaufen.",
    inviteEarly: "Ihre Einladung gilt noch nicht. Bitte öffnen Sie den Link später erneut.",
    inviteForeign: "Ihre Einladung gilt für eine andere Aktion.",
    lane: "Warteschlange: {lane}",
    overflowLane: "Aus Ihrem Netzwerk stellen sich viele Personen an, daher kann es länger dauern.",
    transfer: "Auf einem anderen Gerät fortfahren",
    transferHelp:
      "Scannen Sie diesen Code innerhalb von 10 Minuten. Wer ihn hat, teilt Ihren Platz.",
    transferLink: "Link zu Ihrem Platz",
    transferExpired:
      "Dieser Code ist abgelaufen. Lassen Sie sich auf dem ersten Gerät einen neuen anzeigen.",
  },
  error: {
    busyHeading: "Gerade ist sehr viel los",
    passRefusedHeading: "Wir konnten Ihren Einlass nicht bestätigen",
    unavailableHeading: "Die Website antwortet nicht",
    invalidHeading: "Diese Seite lässt sich nicht öffnen",
    retrying: "Bitte lassen Sie diese Seite geöffnet. Sie versucht es gleich von selbst erneut.",
    checkAddress: "Bitte prüfen Sie die Adresse oder beginnen Sie erneut auf der Startseite.",
    formNotSent:
      "Ihr Formular wurde nicht gesendet. Laden Sie diese Seite gleich neu, um es erneut zu senden, oder gehen Sie zurück zum Formular.",
    formMaybeSent:
      "Wir wissen nicht, ob Ihr Formular angekommen ist. Bitte prüfen Sie das, etwa in Ihrem Konto oder Ihren E-Mails, bevor Sie es erneut senden.",
    back: "Zurück",
    home: "Startseite",
  },
};
