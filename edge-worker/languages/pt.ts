import type { Translation } from "./translation.ts";

export const pt: Translation = {
  page: {
    title: "Sala de espera",
    joiningHeading: "Há muitos acessos no momento",
    joiningMessage: "Estamos liberando a entrada aos poucos, por ordem de chegada.",
    earlyHeading: "Ainda não abrimos",
    earlyMessage:
      "Na abertura, quem já estiver na fila recebe um lugar por sorteio. Chegar antes não faz diferença.",
    waitingHeading: "Você está na fila",
    waitingMessage: "Você entra assim que chegar a sua vez.",
    calledHeading: "Chegou a sua vez",
    calledMessage: "Estamos liberando a sua entrada.",
    pausedHeading: "A fila está pausada",
    pausedMessage: "Ninguém perde o lugar. Vamos continuar assim que possível.",
    lapsedHeading: "A sua vez passou",
    lapsedMessage:
      "Não foi possível guardar o seu lugar por mais tempo. Você pode entrar na fila de novo.",
    endedHeading: "Este evento terminou",
    endedMessage: "Ninguém mais pode entrar. Agradecemos a sua visita.",
    cookiesHeading: "Permita os cookies",
    cookiesMessage:
      "Um cookie guarda o seu lugar na fila. Permita os cookies deste site e recarregue a página.",
    refusedHeading: "Há muitos acessos no momento",
    refusedMessage: "O site não conseguiu receber o seu formulário agora.",
    sentHeading: "Este formulário já foi enviado",
    sentMessage: "Não o enviamos uma segunda vez. Envie de novo apenas se quiser repetir o envio.",
    position: "Seu lugar na fila",
    countdown: "Abre em",
    progress: "Progresso na fila",
    eta: "Espera estimada",
    etaSoon: "Menos de um minuto",
    etaRange: "{from} – {to}",
    closingTab:
      "Você pode recarregar ou fechar esta aba sem perder o lugar. Quando chegar a sua vez, você terá {claimWindow} para voltar neste navegador.",
    campaignClosed: "A promoção terminou, e as compras não dão mais direito às recompensas.",
    reconnecting: "Reconectando…",
    needsScript: "Ative o JavaScript para entrar na fila.",
    join: "Entrar na fila",
    rejoin: "Entrar de novo",
    reset:
      "A fila foi reiniciada, e estamos dando um novo lugar a todos. Não é preciso entrar de novo.",
    formUnsent: "Seu formulário ainda não foi enviado.",
    formWhy: "Seu tempo no site acabou, ou uma fila se formou enquanto você o preenchia.",
    formKept: "Mantenha esta aba aberta, e nós o enviaremos para você.",
    formTooLarge:
      "Não podemos guardar arquivos nem formulários muito grandes. Será preciso voltar e enviar de novo.",
    formNotKept:
      "Para a sua segurança, não podemos enviá-lo por você. Será preciso voltar e enviar de novo.",
    formManual:
      "Sem JavaScript, esta página não avança sozinha. Quando chegar a sua vez, continue por aqui.",
    tooManyJoins:
      "Há pessoas demais entrando pela sua rede, por isso você ainda não está na fila. Aguarde um momento.",
    checkFailed:
      "A verificação de segurança falhou, por isso você ainda não está na fila. Se continuar assim, desative os bloqueadores de conteúdo.",
    cannotJoin: "Um problema do nosso lado impede a sua entrada na fila. Aguarde um momento.",
    send: "Enviar o formulário",
    sendAgain: "Enviar de novo",
    backToForm: "Voltar ao formulário",
    toSite: "Ir para o site",
    uninvitedHeading: "Este evento é só para convidados",
    uninvitedMessage: "Se você recebeu um convite, abra o link que está nele.",
    inviteInvalid: "Seu convite não é válido. Verifique se abriu o link completo.",
    inviteExpired: "Seu convite expirou.",
    inviteEarly: "Seu convite ainda não é válido. Abra o link de novo mais tarde.",
    inviteForeign: "Seu convite é para outro evento.",
    lane: "Fila: {lane}",
    overflowLane:
      "Muitas pessoas estão entrando pela sua rede, por isso a sua espera pode ser maior.",
    transfer: "Continuar em outro dispositivo",
    transferHelp:
      "Escaneie este código em até 10 minutos. Quem tiver o código compartilha o seu lugar.",
    transferLink: "Link para o seu lugar",
    transferExpired: "Esse código expirou. Mostre um novo no primeiro dispositivo.",
  },
  error: {
    busyHeading: "Há muitos acessos no momento",
    passRefusedHeading: "Não conseguimos confirmar a sua vez",
    unavailableHeading: "O site não está respondendo",
    invalidHeading: "Não é possível abrir esta página",
    retrying: "Mantenha esta página aberta. Ela tentará de novo sozinha em instantes.",
    checkAddress: "Verifique o endereço ou recomece pela página inicial.",
    formNotSent:
      "Seu formulário não foi enviado. Em instantes, recarregue esta página para enviá-lo de novo ou volte ao formulário.",
    formMaybeSent:
      "Não sabemos se o seu formulário chegou. Antes de enviar de novo, verifique se ele foi recebido, por exemplo na sua conta ou no seu e-mail.",
    back: "Voltar",
    home: "Página inicial",
  },
};
