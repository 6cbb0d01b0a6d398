import type { Translation } from "./translation.ts";

export const id: Translation = {
  page: {
    title: "Ruang tunggu",
    joiningHeading: "Saat ini sedang ramai",
    joiningMessage: "Kami mempersilakan pengunjung masuk bertahap, sesuai urutan kedatangan.",
    earlyHeading: "Anda datang lebih awal",
    earlyMessage:
      "Saat dibuka, semua yang sudah mengantre mendapat urutan acak. Datang lebih awal tidak berpengaruh.",
    waitingHeading: "Anda sedang dalam antrean",
    waitingMessage: "Anda akan masuk begitu giliran Anda tiba.",
    calledHeading: "Sekarang giliran Anda",
    calledMessage: "Kami sedang mengarahkan Anda masuk.",
    pausedHeading: "Antrean dijeda",
    pausedMessage: "Tidak ada yang kehilangan tempat. Kami akan melanjutkan secepatnya.",
    lapsedHeading: "Giliran Anda sudah lewat",
    lapsedMessage: "Kami tidak dapat menyimpan tempat Anda lebih lama. Silakan mengantre lagi.",
    endedHeading: "Acara ini telah berakhir",
    endedMessage: "Tidak ada lagi yang dapat masuk. Terima kasih atas kunjungan Anda.",
    cookiesHeading: "Harap izinkan cookie",
    cookiesMessage:
      "Cookie menyimpan tempat Anda dalam antrean. Izinkan cookie untuk situs ini, lalu muat ulang halaman.",
    refusedHeading: "Saat ini sedang ramai",
    refusedMessage: "Situs belum dapat menerima formulir Anda saat ini.",
    sentHeading: "Formulir ini sudah terkirim",
    sentMessage:
      "Kami tidak mengirimnya untuk kedua kali. Kirim lagi hanya jika Anda memang ingin mengulanginya.",
    position: "Urutan Anda dalam antrean",
    countdown: "Dibuka dalam",
    progress: "Kemajuan antrean",
    eta: "Perkiraan waktu tunggu",
    etaSoon: "Kurang dari satu menit",
    etaRange: "{from} – {to}",
    closingTab:
      "Anda dapat memuat ulang atau menutup tab ini tanpa kehilangan tempat. Saat giliran tiba, Anda punya waktu {claimWindow} untuk kembali dengan browser ini.",
    campaignClosed: "Promo telah berakhir, jadi pembelian tidak lagi mendapat hadiahnya.",
    reconnecting: "Menghubungkan kembali…",
    needsScript: "Aktifkan JavaScript untuk masuk antrean.",
    join: "Masuk antrean",
    rejoin: "Antre lagi",
    reset:
      "Antrean dimulai ulang, jadi semua orang mendapat urutan baru. Anda tidak perlu mengantre lagi.",
    formUnsent: "Formulir Anda belum terkirim.",
    formWhy: "Waktu Anda di situs habis, atau antrean terbentuk saat Anda mengisinya.",
    formKept: "Biarkan tab ini terbuka, dan kami akan mengirimkannya untuk Anda.",
    formTooLarge:
      "Kami tidak dapat menyimpan file atau formulir yang sangat besar, jadi Anda perlu kembali dan mengirimnya lagi.",
    formNotKept:
      "Demi keamanan, kami tidak dapat mengirimkannya untuk Anda, jadi Anda perlu kembali dan mengirimnya lagi.",
    formManual:
      "Tanpa JavaScript, halaman ini tidak dapat berlanjut sendiri. Saat giliran Anda tiba, lanjutkan dari sini.",
    tooManyJoins:
      "Terlalu banyak orang masuk dari jaringan Anda, jadi Anda belum masuk antrean. Harap tunggu sebentar.",
    checkFailed:
      "Pemeriksaan keamanan gagal, jadi Anda belum masuk antrean. Jika terus terjadi, matikan pemblokir konten.",
    cannotJoin:
      "Ada masalah di pihak kami sehingga Anda belum bisa masuk antrean. Harap tunggu sebentar.",
    send: "Kirim formulir",
    sendAgain: "Kirim lagi",
    backToForm: "Kembali ke formulir",
    toSite: "Buka situs",
    uninvitedHeading: "Acara ini khusus undangan",
    uninvitedMessage: "Jika Anda diundang, buka tautan dalam undangan Anda.",
    inviteInvalid: "Undangan Anda tidak valid. Pastikan Anda membuka tautannya secara lengkap.",
    inviteExpired: "Undangan Anda sudah kedaluwarsa.",
    inviteEarly: "Undangan Anda belum berlaku. Buka lagi tautannya nanti.",
    inviteForeign: "Undangan Anda untuk acara lain.",
    lane: "Jalur: {lane}",
    overflowLane:
      "Banyak orang masuk dari jaringan Anda, jadi waktu tunggu Anda mungkin lebih lama.",
    transfer: "Lanjutkan di perangkat lain",
    transferHelp:
      "Pindai kode ini dalam 10 menit. Siapa pun yang memilikinya ikut memakai tempat Anda.",
    transferLink: "Tautan ke tempat Anda",
    transferExpired: "Kode itu sudah kedaluwarsa. Tampilkan kode baru di perangkat pertama Anda.",
  },
  error: {
    busyHeading: "Saat ini sangat ramai",
    passRefusedHeading: "Kami tidak dapat memastikan giliran Anda",
    unavailableHeading: "Situs tidak merespons",
    invalidHeading: "Halaman ini tidak dapat dibuka",
    retrying:
      "Biarkan halaman ini terbuka. Sebentar lagi halaman akan mencoba lagi secara otomatis.",
    checkAddress: "Periksa alamatnya, atau mulai lagi dari beranda.",
    formNotSent:
      "Formulir Anda tidak terkirim. Sebentar lagi, muat ulang halaman ini untuk mengirimnya lagi, atau kembali ke formulir.",
    formMaybeSent:
      "Kami tidak tahu apakah formulir Anda sampai. Sebelum mengirim lagi, periksa apakah sudah diproses, misalnya di akun atau email Anda.",
    back: "Kembali",
    home: "Beranda",
  },
};
