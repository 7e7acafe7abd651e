import type { Terms } from '../../shared/operations/terms.js';

export const terms: Terms = {
  de: {
    delivery: 'Zustellung',
    callback: 'Rückmeldung',
    delivered: 'zugestellt',
    'handed over': 'übergeben',
    loaded: 'geladen',
    sealed: 'versiegelt',
    stalled: 'ohne Versuche',
    undelivered: 'nicht zugestellt',
    'out of attempts': 'hängt, wartet auf Sie',
    proof: 'Meldung des Zustelldienstes',
    believed: 'anerkannt',
    doubtful: 'zweifelhaft',
    unclaimed: 'nicht behoben',
    overdue: 'überfällig',
    'cancel ordered': 'Storno angewiesen',
    'not cancelled': 'nicht storniert',
    quality: 'Qualität',
    servedOn: 'zugestellt am',
    code: 'Code',
    server: 'Zustelldienst',
    profile: 'Profil',
    waitsFor: 'wartet auf',
  },
  en: {
    appId: 'AppDeliveryID',
    serverId: 'ZSDeliveryID',
  },
};
