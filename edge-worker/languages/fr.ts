import type { Translation } from "./translation.ts";

export const fr: Translation = {
  page: {
    title: "Salle d’attente",
    joiningHeading: "Il y a beaucoup de monde",
    joiningMessage: "Nous faisons entrer les visiteurs petit à petit, par ordre d’arrivée.",
    earlyHeading: "Vous êtes en avance",
    earlyMessage:
      "À l’ouverture, les places des personnes déjà dans la file sont tirées au sort. Arriver plus tôt ne change rien.",
    waitingHeading: "Vous êtes dans la file d’attente",
    waitingMessage: "Vous entrerez dès que ce sera votre tour.",
    calledHeading: "C’est votre tour",
    calledMessage: "Nous vous faisons entrer.",
    pausedHeading: "La file est en pause",
    pausedMessage: "Personne ne perd sa place. Nous reprendrons dès que possible.",
    lapsedHeading: "Votre tour est passé",
    lapsedMessage:
      "Nous n’avons pas pu garder votre place plus longtemps. Vous pouvez rejoindre la file à nouveau.",
    endedHeading: "Cet événement est terminé",
    endedMessage: "Les entrées sont closes. Merci de votre visite.",
    cookiesHeading: "Veuillez autoriser les cookies",
    cookiesMessage:
      "Un cookie garde votre place dans la file. Autorisez les cookies pour ce site, puis rechargez la page.",
    refusedHeading: "Il y a beaucoup de monde",
    refusedMessage: "Le site n’a pas pu recevoir votre formulaire pour le moment.",
    sentHeading: "Ce formulaire a déjà été envoyé",
    sentMessage:
      "Nous ne l’avons pas envoyé une seconde fois. Ne le renvoyez que si vous voulez répéter l’envoi.",
    position: "Votre place dans la file",
    countdown: "Ouverture dans",
    progress: "Progression dans la file",
    eta: "Attente estimée",
    etaSoon: "Moins d’une minute",
    etaRange: "{from} – {to}",
    closingTab:
      "Vous pouvez recharger ou fermer cet onglet sans perdre votre place. Votre tour venu, vous aurez {claimWindow} pour revenir avec ce navigateur.",
    campaignClosed:
      "La promotion est terminée\u00a0: les achats ne donnent plus droit à ses avantages.",
    reconnecting: "Reconnexion…",
    needsScript: "Activez JavaScript pour rejoindre la file.",
    join: "Rejoindre la file",
    rejoin: "Rejoindre à nouveau",
    reset:
      "La file a été réinitialisée et chacun reçoit une nouvelle place. Vous n’avez rien à faire.",
    formUnsent: "Votre formulaire n’a pas encore été envoyé.",
    formWhy: "Votre temps sur le site s’est écoulé, ou une file s’est formée pendant votre saisie.",
    formKept: "Gardez cet onglet ouvert et nous l’enverrons pour vous.",
    formTooLarge:
      "Nous ne pouvons pas conserver un fichier ou un très grand formulaire. Vous devrez revenir en arrière et le renvoyer.",
    formNotKept:
      "Pour votre sécurité, nous ne pouvons pas l’envoyer à votre place. Vous devrez revenir en arrière et le renvoyer.",
    formManual:
      "Sans JavaScript, cette page ne peut pas continuer seule. Votre tour venu, poursuivez ici.",
    tooManyJoins:
      "Trop de personnes arrivent depuis votre réseau\u00a0: vous n’êtes pas encore dans la file. Veuillez patienter.",
    checkFailed:
      "Le contrôle de sécurité a échoué\u00a0: vous n’êtes pas encore dans la file. Si cela persiste, désactivez vos bloqueurs de contenu.",
    cannotJoin: "Un problème de notre côté vous empêche de rejoindre la file. Veuillez patienter.",
    send: "Envoyer le formulaire",
    sendAgain: "Le renvoyer",
    backToForm: "Retour au formulaire",
    toSite: "Aller sur le site",
    uninvitedHeading: "Cet événement est sur invitation",
    uninvitedMessage: "Si vous avez reçu une invitation, ouvrez le lien qu’elle contient.",
    inviteInvalid:
      "Votre invitation n’est pas valide. Vérifiez que vous avez ouvert le lien en entier.",
    inviteExpired: "Votre invitation a expiré.",
    inviteEarly: "Votre invitation n’est pas encore valide. Rouvrez son lien plus tard.",
    inviteForeign: "Votre invitation concerne un autre événement.",
    lane: "File\u00a0: {lane}",
    overflowLane:
      "Beaucoup de personnes arrivent depuis votre réseau\u00a0: votre attente peut être plus longue.",
    transfer: "Continuer sur un autre appareil",
    transferHelp:
      "Scannez ce code dans les 10 minutes. Toute personne qui l’a partage votre place.",
    transferLink: "Lien vers votre place",
    transferExpired: "Ce code a expiré. Affichez-en un nouveau sur votre premier appareil.",
  },
  error: {
    busyHeading: "Le site est très fréquenté",
    passRefusedHeading: "Nous n’avons pas pu confirmer votre tour",
    unavailableHeading: "Le site ne répond pas",
    invalidHeading: "Impossible d’ouvrir cette page",
    retrying: "Gardez cette page ouverte. Elle réessaiera d’elle-même dans un instant.",
    checkAddress: "Vérifiez l’adresse ou repartez de la page d’accueil.",
    formNotSent:
      "Votre formulaire n’a pas été envoyé. Dans un instant, rechargez cette page pour le renvoyer, ou revenez au formulaire.",
    formMaybeSent:
      "Nous ne savons pas si votre formulaire est arrivé. Avant de le renvoyer, vérifiez s’il a été pris en compte, par exemple dans votre compte ou vos e-mails.",
    back: "Retour",
    home: "Page d’accueil",
  },
};
