# The four procedures as the spec sets them, with other ways to report for JBS and VKR, and a fifth of its own.
mail:
  from: poststelle@example.org
  operator: [operations@example.org]
kms: { enabled: true }
evidence: { timeStamping: { url: "https://tsa.example.org/" } }
jira:
  url: https://jira.example.org
  project: POST
console:
  login: { issuer: "https://login.example.org", clientId: poststelle }
  roles:
    bills: { role: clerk, exchanges: [billing] }
  secondPerson: [release-deletions, force-assignment, cancel-package]
letters:
  procedures:
    EHUG:
      partnerMail: [ehug@bfj.example.org]
      reports: { 7: [jira] }
      # The tests' PDFs have no text.
      print: &print { preflight: { address: "off", fileNumber: "off" } }
    JBS: { partnerMail: [jbs@bfj.example.org], reports: { 2: [status-message] }, print: *print }
    ORB: { partnerMail: [orb@bfj.example.org], print: *print }
    VKR:
      partnerMail: [vkr@bfj.example.org]
      print: *print
      reports: { 1: [jira], 2: [], 4: [jira, partner-mail], 6: [status-message], cancelled: [status-message] }
    NEU:
      account: bfj-neu
      inbox: eingang/neu
      outbox: ausgang/neu
      names:
        {
          prefix: Post-,
          package: .pgp,
          control: .fertig,
          table: .txt,
          document: .brief,
          acknowledgement: .OK,
        }
      encoding: iso-8859-1
      gatewayKey: neu-gateway
      partnerKey: neu-bfj
      allowLegacyPgp: true
      sendToInvalidAddress: false
      reports: { 99: [operator-mail] }
directory:
  central:
    server: &server { url: "ldaps://ldap.example.org", bindDn: cn=poststelle, password: ldap }
    publicServer: *server
    minimumArchiveDays: 0
    domains:
      bayern: { subtrees: ["o=Bayern,c=DE", "ou=Freistaat Bayern,o=PKI-1-Verwaltung,c=DE"] }
      hamburg: { subtrees: ["o=Hamburg,c=DE"], controlFile: false }
  exports:
    people:
      type: EE
      file: { domain: bayern, service: ldap1, subtree: all }
      server: *server
      leavers: { delete: true }
      timeEntry: cn=clock,dc=bayern,dc=de
      subtree: ou=Amt,dc=bayern,dc=de
      targetRoot: ou=Amt,o=Bayern,c=DE
      visible: { attribute: employeeType, values: [intern] }
      public: { attribute: employeeType, values: [public] }
      hook: [sh, -c, 'sed -i.bak "s/^sn: Muster/sn: Mustermann/" "$0"']
      to:
        &sftp {
          host: sftp.example.org,
          hostKey: ssh-ed25519 AAAA,
          account: bayern,
          key: ssh,
          folder: /in/bayern,
        }
  subscriptions:
    hamburg:
      from: { <<: *sftp, account: hamburg, folder: /exchange }
      groups: ["bayern__-ee-ldap1-*"]
      server: *server
      root: l=A-DIT,c=DE
delivery:
  retries: { handOver: { attempts: 2, intervalSeconds: 1 } }
  zustellkopf: &service { url: "https://service.example.org/" }
  szr: { <<: *service, vkz: BKA, pvp: { participantId: a, userId: b, cn: c, ouId: d, ou: e, role: f } }
  moaSs: *service
  timeStamping: *service
  servers:
    zustelldienst: *service
    dienst: { <<: *service, protocol: zusemsg-2, clientCertificate: amt }
    anbieter: { <<: *service, protocol: dual, clientCertificate: amt }
  keyGroups: { Amt: { secret: amt }, Moa: { by: moa-ss } }
  profiles:
    absender123:
      sender:
        &sender { name: Musteramt, street: Amtsgasse, building: "1", postalCode: "1010", municipality: Wien }
      keyGroups: [Amt, Moa]
      notify: { soap: *service }
    andere: { sender: *sender, notify: { mail: [app@example.org] } }
    heute: { sender: *sender, keyGroups: [Amt], notify: { soap: *service }, server: dienst }
    dual: { sender: *sender, keyGroups: [Amt], notify: { soap: *service }, server: anbieter, paper: RSb }
billing:
  issuer: { name: Musterstadt, address: [Rathausplatz 1, 1010 Wien], contact: abgaben@example.org }
  types:
    mu: { senderMail: [grundbesitz@example.org] }
    wa:
      senderMail: [wasser@example.org]
      controlFile: false
      reminders: { afterDays: 3, limit: 1 }
      fixedWidth: [[konto, 9], [unused, 1], [adresse, 20], [betrag, 10]]
      document:
        name: lastschriftanzeige_wasser
        title: Wassergebühr
        note: Ein eigenes Format.
        fields:
          konto: { kind: digits, label: Konto }
          adresse: { label: Adresse }
          betrag: { kind: cents, label: Betrag }
