import type { Translation } from "./translation.ts";

export const it: Translation = {
  page: {
    title: "Sala d’attesa",
    joiningHeading: "C’è molta affluenza in questo momento",
    joiningMessage: "Facciamo entrare poche persone alla volta, in ordine di arrivo.",
    earlyHeading: "Sei in anticipo",
    earlyMessage:
      "All’apertura, chi è già in coda riceve un posto estratto a sorte. Arrivare prima non fa differenza.",
    waitingHeading: "Sei in coda",
    waitingMessage: "Entrerai appena sarà il tuo turno.",
    calledHeading: "È il tuo turno",
    calledMessage: "Ti stiamo facendo entrare.",
    pausedHeading: "La coda è in pausa",
    pausedMessage: "Nessuno perde il posto. Riprenderemo appena possibile.",
    lapsedHeading: "Il tuo turno è passato",
    lapsedMessage: "Non abbiamo potuto tenerti il posto più a lungo. Puoi rimetterti in coda.",
    endedHeading: "Questo evento è terminato",
    endedMessage: "Gli ingressi sono chiusi. Grazie della visita.",
    cookiesHeading: "Consenti i cookie",
    cookiesMessage:
      "Un cookie conserva il tuo posto in coda. Consenti i cookie per questo sito e ricarica la pagina.",
    refusedHeading: "C’è molta affluenza in questo momento",
    refusedMessage: "Il sito non ha potuto ricevere il tuo modulo in questo momento.",
    sentHeading: "Questo modulo è già stato inviato",
    sentMessage:
      "Non lo abbiamo inviato una seconda volta. Invialo di nuovo solo se vuoi ripetere l’operazione.",
    position: "Il tuo posto in coda",
    countdown: "Apertura tra",
    progress: "Avanzamento della coda",
    eta: "Attesa stimata",
    etaSoon: "Meno di un minuto",
    etaRange: "{from} – {to}",
    closingTab:
      "Puoi ricaricare o chiudere questa scheda senza perdere il posto. Quando sarà il tuo turno, avrai {claimWindow} per tornare con questo browser.",
    campaignClosed:
      "La promozione è terminata, quindi gli acquisti non danno più diritto ai suoi premi.",
    reconnecting: "Riconnessione…",
    needsScript: "Attiva JavaScript per metterti in coda.",
    join: "Mettiti in coda",
    rejoin: "Rimettiti in coda",
    reset:
      "La coda è stata riavviata e stiamo assegnando a tutti un nuovo posto. Non devi rimetterti in coda.",
    formUnsent: "Il tuo modulo non è ancora stato inviato.",
    formWhy: "Il tuo tempo sul sito è scaduto, oppure si è formata una coda mentre lo compilavi.",
    formKept: "Tieni aperta questa scheda e lo invieremo per te.",
    formTooLarge:
      "Non possiamo conservare file o moduli molto grandi, quindi dovrai tornare indietro e inviarlo di nuovo.",
    formNotKept:
      "Per la tua sicurezza non possiamo inviarlo per te, quindi dovrai tornare indietro e inviarlo di nuovo.",
    formManual:
      "Senza JavaScript questa pagina non prosegue da sola. Quando è il tuo turno, continua da qui.",
    tooManyJoins:
      "Troppe persone stanno entrando dalla tua rete, quindi non sei ancora in coda. Attendi un momento.",
    checkFailed:
      "Il controllo di sicurezza non è riuscito, quindi non sei ancora in coda. Se il problema persiste, disattiva il blocco dei contenuti.",
    cannotJoin: "Un nostro problema ti impedisce di metterti in coda. Attendi un momento.",
    send: "Invia il modulo",
    sendAgain: "Invia di nuovo",
    backToForm: "Torna al modulo",
    toSite: "Vai al sito",
    uninvitedHeading: "Questo evento è su invito",
    uninvitedMessage: "Se hai ricevuto un invito, apri il link che contiene.",
    inviteInvalid: "Il tuo invito non è valido. Controlla di aver aperto il link completo.",
    inviteExpired: "Il tuo invito è scaduto.",
    inviteEarly: "Il tuo invito non è ancora valido. Riapri il link più tardi.",
    inviteForeign: "Il tuo invito è per un altro evento.",
    lane: "Coda: {lane}",
    overflowLane:
      "Molte persone stanno entrando dalla tua rete, quindi l’attesa potrebbe essere più lunga.",
    transfer: "Continua su un altro dispositivo",
    transferHelp:
      "Scansiona questo codice entro 10 minuti. Chiunque lo abbia condivide il tuo posto.",
    transferLink: "Link al tuo posto",
    transferExpired: "Il codice è scaduto. Mostrane uno nuovo sul primo dispositivo.",
  },
  error: {
    busyHeading: "C’è moltissima affluenza in questo momento",
    passRefusedHeading: "Non abbiamo potuto confermare il tuo turno",
    unavailableHeading: "Il sito non risponde",
    invalidHeading: "Impossibile aprire questa pagina",
    retrying: "Tieni aperta questa pagina. Riproverà da sola tra poco.",
    checkAddress: "Controlla l’indirizzo o riparti dalla pagina iniziale.",
    formNotSent:
      "Il tuo modulo non è stato inviato. Tra poco ricarica questa pagina per inviarlo di nuovo, oppure torna al modulo.",
    formMaybeSent:
      "Non sappiamo se il tuo modulo è arrivato. Prima di inviarlo di nuovo, controlla se è andato a buon fine, ad esempio nel tuo account o nella tua email.",
    back: "Indietro",
    home: "Pagina iniziale",
  },
};
