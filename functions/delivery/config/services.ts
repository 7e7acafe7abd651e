import type { DeliveryConfig, Service } from './schema.js';

/** Every outside service that the settings name, with where they do. */
export function servicesIn(delivery: DeliveryConfig): [string[], Service][] {
  const at = (path: string[], service?: Service): [string[], Service][] => (service ? [[path, service]] : []);
  return [
    ...(['zustellkopf', 'szr', 'moaSs', 'timeStamping'] as const).flatMap((name) =>
      at([name], delivery[name]),
    ),
    ...delivery.servers.flatMap((server) => at(['servers', server.name], server)),
    ...delivery.profiles.flatMap(({ name, notify }) => at(['profiles', name, 'notify', 'soap'], notify.soap)),
  ];
}

export function clientSecrets(services: (Service | undefined)[]): string[] {
  return services.flatMap((service) => service?.clientCertificate ?? []);
}

export function signingSecrets({ keyGroups }: DeliveryConfig): string[] {
  return keyGroups.flatMap(({ secret }) => secret ?? []);
}

/** The secrets in PEM with our own certificates: for signing, and for TLS. */
export function certificateSecrets(delivery: DeliveryConfig): string[] {
  const services = servicesIn(delivery).map(([, service]) => service);
  return [...new Set([...signingSecrets(delivery), ...clientSecrets(services)])];
}
