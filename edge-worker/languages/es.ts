import type { Translation } from "./translation.ts";

export const es: Translation = {
  page: {
    title: "Sala de espera",
    joiningHeading: "Hay mucha demanda en este momento",
    joiningMessage: "Estamos dando acceso poco a poco, por orden de llegada.",
    earlyHeading: "Aún no hemos abierto",
    earlyMessage:
      "Al abrir, quienes ya estén en la fila recibirán un lugar al azar. Llegar antes no da ventaja.",
    waitingHeading: "Estás en la fila",
    waitingMessage: "Entrarás en cuanto sea tu turno.",
    calledHeading: "Es tu turno",
    calledMessage: "Te estamos dando acceso.",
    pausedHeading: "La fila está en pausa",
    pausedMessage: "Nadie pierde su lugar. Continuaremos lo antes posible.",
    lapsedHeading: "Tu turno ya pasó",
    lapsedMessage: "No pudimos guardar tu lugar por más tiempo. Puedes volver a la fila.",
    endedHeading: "Este evento ha terminado",
    endedMessage: "Ya no puede entrar nadie más. Gracias por venir.",
    cookiesHeading: "Permite las cookies",
    cookiesMessage:
      "Una cookie guarda tu lugar en la fila. Permite las cookies de este sitio y recarga la página.",
    refusedHeading: "Hay mucha demanda en este momento",
    refusedMessage: "El sitio no pudo recibir tu formulario en este momento.",
    sentHeading: "Este formulario ya se envió",
    sentMessage:
      "No lo hemos enviado por segunda vez. Vuelve a enviarlo solo si quieres repetirlo.",
    position: "Tu lugar en la fila",
    countdown: "Abrimos en",
    progress: "Avance en la fila",
    eta: "Espera estimada",
    etaSoon: "Menos de un minuto",
    etaRange: "{from} – {to}",
    closingTab:
      "Puedes recargar o cerrar esta pestaña sin perder tu lugar. Cuando sea tu turno, tendrás {claimWindow} para volver con este navegador.",
    campaignClosed: "La promoción ha terminado, así que las compras ya no generan sus recompensas.",
    reconnecting: "Reconectando…",
    needsScript: "Activa JavaScript para unirte a la fila.",
    join: "Unirme a la fila",
    rejoin: "Volver a la fila",
    reset:
      "La fila se reinició y estamos dando un nuevo lugar a cada persona. No tienes que volver a unirte.",
    formUnsent: "Tu formulario aún no se ha enviado.",
    formWhy: "Se agotó tu tiempo en el sitio o se formó una fila mientras lo completabas.",
    formKept: "Mantén esta pestaña abierta y lo enviaremos por ti.",
    formTooLarge:
      "No podemos guardar archivos ni formularios muy grandes, así que tendrás que volver y enviarlo de nuevo.",
    formNotKept:
      "Por tu seguridad no podemos enviarlo por ti, así que tendrás que volver y enviarlo de nuevo.",
    formManual:
      "Sin JavaScript, esta página no avanza sola. Cuando sea tu turno, continúa desde aquí.",
    tooManyJoins:
      "Hay demasiadas personas uniéndose desde tu red, así que aún no estás en la fila. Espera un momento.",
    checkFailed:
      "La verificación de seguridad falló, así que aún no estás en la fila. Si continúa, desactiva los bloqueadores de contenido.",
    cannotJoin: "Un problema nuestro te impide unirte a la fila. Espera un momento.",
    send: "Enviar el formulario",
    sendAgain: "Enviarlo de nuevo",
    backToForm: "Volver al formulario",
    toSite: "Ir al sitio",
    uninvitedHeading: "Este evento es solo con invitación",
    uninvitedMessage: "Si tienes una invitación, abre el enlace que contiene.",
    inviteInvalid: "Tu invitación no es válida. Comprueba que abriste el enlace completo.",
    inviteExpired: "Tu invitación ha caducado.",
    inviteEarly: "Tu invitación aún no es válida. Vuelve a abrir el enlace más tarde.",
    inviteForeign: "Tu invitación es para otro evento.",
    lane: "Fila: {lane}",
    overflowLane:
      "Muchas personas se están uniendo desde tu red, así que tu espera puede ser más larga.",
    transfer: "Continuar en otro dispositivo",
    transferHelp:
      "Escanea este código en los próximos 10 minutos. Quien lo tenga compartirá tu lugar.",
    transferLink: "Enlace a tu lugar",
    transferExpired: "Ese código ha caducado. Muestra uno nuevo en tu primer dispositivo.",
  },
  error: {
    busyHeading: "Hay muchísima demanda en este momento",
    passRefusedHeading: "No pudimos confirmar tu turno",
    unavailableHeading: "El sitio no responde",
    invalidHeading: "No podemos abrir esta página",
    retrying: "Mantén esta página abierta. Volverá a intentarlo sola en un momento.",
    checkAddress: "Revisa la dirección o vuelve a empezar desde la página de inicio.",
    formNotSent:
      "Tu formulario no se envió. En un momento, recarga esta página para enviarlo de nuevo o vuelve al formulario.",
    formMaybeSent:
      "No sabemos si tu formulario llegó. Antes de enviarlo de nuevo, comprueba si se procesó, por ejemplo en tu cuenta o en tu correo.",
    back: "Volver",
    home: "Página de inicio",
  },
};
