// What `directory init` writes.

export const ROLES = ['domain', 'subscriber'] as const;
export type Role = (typeof ROLES)[number];

const HEAD = `# yaml-language-server: $schema=poststelle.schema.json
mail:
  from: poststelle@example.org
  operator: [pki@example.org] # told of troubled runs, and of CRLs near their end

directory:
  # smtp: smtp://localhost:25 # without a relay, reports go to standard error
`;

const TRUST = `# trust: | # the CA of the server's certificate, unless it is a public one
        #   -----BEGIN CERTIFICATE-----`;

const server = (activeDirectory: boolean): string =>
  activeDirectory
    ? `url: [ldaps://dc1.ad.example.org, ldaps://dc2.ad.example.org] # tried in turn
        bindDn: poststelle@ad.example.org
        password: ldap # the name of a file in secrets/
        ${TRUST}`
    : `url: ldaps://ldap.example.org
        bindDn: cn=poststelle,dc=example,dc=org
        password: ldap # the name of a file in secrets/
        ${TRUST}`;

const sftp = (folder: string): string => `host: sftp.example.org # central's operator tells you these
        hostKey: ssh-ed25519 AAAA
        account: example
        key: ssh # the name of a file in secrets/
        folder: ${folder}`;

const WINDOWS_SOURCES = {
  people: `activeDirectory: true
      subtree: OU=Staff,DC=ad,DC=example,DC=org
      # Without a mark, everybody goes who is enabled and has an address and a certificate.
      # visible: { attribute: memberOf, values: ["CN=PKI,OU=Groups,DC=ad,DC=example,DC=org"] }`,
  cas: `activeDirectory: true
      subtree: DC=ad,DC=example,DC=org # the forest's root`,
};

const LDAP_SOURCES = {
  people: `subtree: ou=People,dc=example,dc=org
      timeEntry: cn=clock,dc=example,dc=org # make it, and let the account write its description
      visible: { attribute: employeeType, values: [intern] } # who goes to central
      public: { attribute: employeeType, values: [public] } # who goes to the public directory too
      leavers: { delete: true }`,
  cas: `subtree: ou=Example,o=PKI-1-Verwaltung,c=DE
      timeEntry: cn=clock,dc=example,dc=org
      classes: { ca: pkiCA }
      filter: (|(objectClass=pkiCA)(objectClass=cRLDistributionPoint))`,
};

function domain(activeDirectory: boolean): string {
  const { people, cas } = activeDirectory ? WINDOWS_SOURCES : LDAP_SOURCES;
  return `  exports:
    people:
      onPremises: true
      type: EE
      file: &file { domain: example, service: ${activeDirectory ? 'ad' : 'ldap'}, subtree: all } # domain: your name at central
      server: &server
        ${server(activeDirectory)}
      ${people}
      targetRoot: o=Example,c=DE # your subtree at central
      to: &central
        ${sftp('/in/example')}
    cas:
      onPremises: true
      type: CA
      file: *file
      server: *server
      ${cas}
      allPublic: false # true: they go to the public directory too
      targetRoot: ou=Example,o=PKI-1-Verwaltung,c=DE
      to: *central
`;
}

const WINDOWS_ROOTS = `activeDirectory: true
      root: OU=Partners,DC=ad,DC=example,DC=org # make this OU, and delegate it to the account
      caRoot: OU=Partner CAs,DC=ad,DC=example,DC=org # and this one`;

function subscriber(activeDirectory: boolean): string {
  return `  subscriptions:
    partners:
      onPremises: true
      from:
        ${sftp('/exchange')}
      groups: ["bayern__-*"] # "directory doctor" lists what is on offer if these match nothing
      server:
        ${server(activeDirectory)}
      ${activeDirectory ? WINDOWS_ROOTS : "root: l=A-DIT,dc=example,dc=org # make it, and below it each domain's o= node and CA root"}
`;
}

export function starterConfig(role: Role, activeDirectory: boolean): string {
  return HEAD + { domain, subscriber }[role](activeDirectory);
}
