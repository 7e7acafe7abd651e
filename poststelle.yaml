# yaml-language-server: $schema=./poststelle.schema.json
#
# Check this file with `poststelle config check`. A setting that is commented out shows its default.
# docs/config.md in the package has every setting.
# It holds no secret, only the names of secrets: see `poststelle keys --help`.
# Each exchange is a section of its own. Delete those that you do not use, also under stages.

# name: poststelle            # begins the name of every stack and secret
# timeZone: Europe/Berlin
# logRetentionDays: 90
# runbookUrl: docs/runbook.md # each alarm links to a section of it

aws:
  region: eu-central-1

mail:
  from: poststelle@example.org # must be verified in Amazon SES
  operator: [operations@example.org] # told of refused packages and faulty letters
  # alarms: []                        # subscribed to the alarm topic
# Only needed if an error is reported by the channel `jira`.
# jira:
#   url: https://jira.example.org
#   project: POST
#   issueType: Task
#   credentials: jira         # the secret with "user:API token", or with a personal access token

# drops:
#   settleSeconds: 60         # a file that comes again without its partner is taken after this
#   waitMinutes: 30           # a drop that is still incomplete then is reported

# The exchange with the Bundesamt für Justiz (BfJ). Each procedure takes all of the settings that EHUG shows.
letters:
  eraseAfterDays: 3650 # then an ended item names nobody; ask your data protection officer for the time
  # retentionDays: 90                 # PDFs, scans and packages are deleted so long after they have served
  # printShop:
  #   account: printshop
  #   controlFile: true               # whether each status report comes with a .ctrl
  procedures:
    EHUG:
      partnerMail: [ehug@bfj.example.org]
      # account: bfj                  # the BfJ's SFTP account
      # carrierAccount: carrier
      # inbox: in/EHUG                # as the account sees it; in the bucket, below letters/
      # outbox: out/EHUG
      # names:                        # written as given, read in any case
      #   prefix: BFJ_EHUG_
      #   package: .zip.gpg
      #   control: .zip.ctrl
      #   table: .TSV
      #   document: .pdf
      #   acknowledgement: .ack
      #   statusPackage: .DKV2BFJ.zip.gpg
      #   statusTable: .DKV2BFJ
      #   statusControl: .DKV2BFJ.CONTROL
      #   proofPrefix: PZU_EHUG_
      #   proofPackage: .zip.gpg
      #   proofTable: .FLN
      #   proofControl: .CTRL
      #   proofAcknowledgement: .ACK
      #   image: .tif
      #   unmatchedFolder: nichtmatchbarePZUs
      #   unmatchedPrefix: EHUG_NOK_PZU_
      #   unmatchedTablePrefix: EHUG_PZU_
      #   unmatchedTable: .log
      #   undeliverableFolder: nichtzustellbarePZUs
      #   lostPrefix: EHUG_verschollen_
      # encoding: windows-1252        # JBS and VKR: utf-8
      # gatewayKey: letters-gateway   # the secret with our PGP keys
      # partnerKey: letters-bfj       # the secret with the BfJ's public key
      # allowLegacyPgp: false         # also read PGP without integrity protection, or to a sign-only key
      # counts: pages                 # what pdfBlattZahl counts. ORB: sheets
      # allowAbroad: false            # ORB: true
      # sendToInvalidAddress: true    # a letter with error 3 is sent all the same
      # statusCount: documents        # line 3 of the status message's control file. VKR: one
      # silentAfterDays: 14           # so long after its last letter, an alarm goes off; 0: never
      # overdueDays: 4                # a package that is not fully dispatched by then raises an alarm
      # dispatchDeadline, if given, replaces that: { workingDays: 2, state: NW }
      # print:                        # stages.local shows envelopes and franking
      #   papers: {}                  # by the number in pdfLayout, such as { 1: { name: letterhead, grams: 5 } }
      #   formPaper: { name: yellow, grams: 5, preprinted: false, offset: { right: 0, down: 0 } }
      #   slipPaper: { name: slip, grams: 5.6, preprinted: false, offset: { right: 0, down: 0 } }
      #   inserts: {}                 # by the place in beilage, such as { 2: { tray: B, grams: 8 } }
      #   envelopeGrams: 4.5
      #   weightClasses: { Standard: 20, Kompakt: 50, Gross: 500, Maxi: 1000 }
      #   dataMatrix: { enabled: true, left: 5, top: 150, size: 7 }
      #   formMark: { enabled: true, left: 5, top: 170, size: 7 }
      #   addressForm: B              # of DIN 5008
      #   preflight:                  # off, warn or hold
      #     pageSize: warn
      #     margin: warn
      #     marks: warn
      #     fonts: warn
      #     address: warn
      #     fileNumber: warn
      #     marginWidth: 4
      #   returnAddress: [Bundesamt für Justiz, 53094 Bonn]
      # proofs:                       # lostMail and unmatchedMail, if given, replace partnerMail
      #   cutoff: "17:00"
      #   emptyPackages: false
      #   widthsIn: characters        # or bytes
      #   lostAfterDays: 30
      #   lostCountsFrom: registration   # or dispatch
      # carrier:                      # layout, if given, is its record: [[Batch, 8], [Image, 8], [unused, 4], …]
      #   controlFile: true
      # reports:                      # any of operator-mail, partner-mail and jira
      #   1: [operator-mail]          # and likewise errors 2 to 6; for these also status-message
      #   7: []                       # a lost proof, besides the list for the BfJ
      #   cancelled: []               # a letter that an operator cancelled; also status-message
      #   99: [operator-mail, partner-mail]
      #   refused: [operator-mail]    # a package that got status 1 to 4
      #   held: [operator-mail]       # a package or letter that may have been printed before
    JBS:
      partnerMail: [jbs@bfj.example.org]
    ORB:
      partnerMail: [orb@bfj.example.org]
    VKR:
      partnerMail: [vkr@bfj.example.org]

# The BSI's sync of certificates and CRLs. Keep the roles that you play: central, exports, subscriptions.
directory:
  eraseAfterDays: 3650
  # retentionDays: 62                 # LDIF files are archived so long; logs are never deleted
  # monitoring: []                    # told of troubled runs, in place of the operator
  central:
    server: { url: "ldaps://vdv.example.org", bindDn: "cn=poststelle,c=DE", password: ldap-central }
    publicServer: { url: "ldaps://voed.example.org", bindDn: "cn=poststelle,c=DE", password: ldap-public }
    # cleanUp: { subtreeAfterDays: 3, subtreeBrakePercent: 10, allAfterDays: 62, allBrakeCount: 100 }
    # delays: { caWarningHours: 1, caAlarmHours: 3, eeWarningHours: 24, eeAlarmHours: 48 }
    domains:
      bayern:
        subtrees: ["o=Bayern,c=DE", "ou=Freistaat Bayern,o=PKI-1-Verwaltung,c=DE"]
        # account: bayern
        # controlFile: true           # false for a sender that keeps to the spec alone
        # timeZone: UTC
      hamburg:
        subtrees: ["o=Hamburg,c=DE"]
  exports:
    bayern-people: &bayern
      type: EE
      file: { domain: bayern, service: ldap1, subtree: all }
      # onPremises: false             # true: cron runs it, with no AWS account
      # activeDirectory: false        # true: its classes, times and places are known
      leavers: { delete: true, brakePercent: 10 } # who is gone goes with the next diff
      # everyMinutes: 30
      # full: { everyDays: 31, notBefore: "18:00", notAfter: "05:00" }
      server:
        { url: "ldaps://ldap.example.org", bindDn: "cn=poststelle,dc=bayern,dc=de", password: ldap-bayern }
      timeEntry: cn=clock,dc=bayern,dc=de
      subtree: dc=people,dc=bayern,dc=de
      targetRoot: o=Bayern,c=DE
      visible: { attribute: publicVisible, values: ["FALSE"] }
      public: { attribute: publicVisible, values: ["TRUE"] }
      to: &sftp
        host: sftp.example.org
        hostKey: ssh-ed25519 AAAA # the server's public key, as ssh-keyscan prints it
        account: bayern
        key: ssh-bayern
        folder: /in/bayern
    bayern-cas:
      <<: *bayern
      type: CA
      subtree: ou=Freistaat Bayern,o=PKI-1-Verwaltung,c=DE
      targetRoot: ou=Freistaat Bayern,o=PKI-1-Verwaltung,c=DE
      classes: { ca: pkiCA }
  subscriptions:
    hamburg:
      from: { <<: *sftp, account: hamburg, key: ssh-hamburg, folder: /exchange }
      groups: ["bayern__-*"]
      server: { url: "ldaps://ldap.example.com", bindDn: "cn=poststelle,c=DE", password: ldap-hamburg }
      root: l=A-DIT,c=DE

# Austria's electronic delivery (MOA-ZS).
delivery:
  eraseAfterDays: 3650
  # container: mime                   # or xml
  # cipher: aes-256-cbc               # or des-ede3-cbc, as in the spec
  # retries:                          # likewise references, signing and notification
  #   handOver: { attempts: 24, intervalSeconds: 300 }
  zustellkopf: { url: "https://zustellkopf.example.org/look-up" }
  szr:
    url: https://szr.example.org/services/SZR
    clientCertificate: szr-client # the secret with our TLS key and certificate
    vkz: BKA
    pvp:
      {
        participantId: "AT:VKZ:XY",
        userId: poststelle,
        cn: Poststelle,
        ouId: "AT:VKZ:XY",
        ou: Amt,
        role: szr-bpk-transformieren,
      }
  servers:
    zustelldienst: { url: "https://zustelldienst.example.org/zuse" } # ZUSEMSG 1.4.1, which needs the Zustellkopf
    anbieter:
      protocol: dual # or zusemsg-2
      url: https://dual.example.org/DDWebServiceProcessor
      clientCertificate: dual-client
      # Add proofTrust, the certificate that signs its proofs. Without it, they count unchecked.
  timeStamping: { url: "https://tsa.example.org/" } # with it, seals have level B-T
  keyGroups:
    SchluesselgruppenName: { by: kms, secret: amtssignatur } # or by: secret, or by: moa-ss
  profiles:
    absender123:
      sender: { name: Musteramt, street: Amtsgasse, building: "1", postalCode: "1010", municipality: Wien }
      keyGroups: [SchluesselgruppenName]
      referenceHosts: [files.example.org]
      notify: { soap: { url: "https://application.example.org/notifications" } } # or mail: [...]
    bauamt:
      sender: { name: Bauamt, street: Amtsgasse, building: "1", postalCode: "1010", municipality: Wien }
      server: anbieter
      paper: RSb # for recipients who cannot be reached electronically
      keyGroups: [SchluesselgruppenName] # its PDFs get the Amtssignatur
      seal: { verificationUrl: "https://www.example.gv.at/amtssignatur" } # add your bildmarke, in base64
      notify: { mail: [bauamt@example.org] }

# Bills that partners pick up, as from Vienna's eC-Server. Partners' accounts need no deploy: see `poststelle billing partner`.
billing:
  eraseAfterDays: 3650
  issuer: { name: Musterstadt, address: [Rathausplatz 1, 1010 Wien], contact: abgaben@example.org }
  # retentionDays: 90                 # of suppliers' files and mails; a bill is kept as the spec says
  # correctWithinDays: 2              # a refused file that has not come again by then raises an alarm
  # reminders: { afterDays: 7, limit: 3, alsoTo: [] }   # also for each type, and for each partner
  # portal:
  #   requestsPerSecond: 20
  #   burst: 40
  # For an address of your own, give the portal a "domain" with its name and certificateArn.
  types:
    mu: # with no document of its own, a type is property tax and refuse, as in the spec
      senderMail: [grundbesitz@example.org]
      # controlFile: true             # false for a supplier that keeps to the spec alone
      # Its SFTP account is bills-mu. For fixed widths, add fixedWidth: [[interne_kontonummer, 9], [unused, 2], …]
    wa:
      senderMail: [wasser@example.org]
      document: # Our own layout: the spec names this type, but gives no DTD for it.
        name: lastschriftanzeige_wasser_abwasser
        title: Wasser- und Abwassergebühren
        note: Dieses Format ist ein Beispiel von Poststelle. Es stammt nicht von der Stadt Wien.
        fields: # kinds: text (the default), digits, amount, cents, date, month
          interne_kontonummer:
            { kind: digits, padTo: 9, label: Abgabenkonto, meaning: Das Konto des Anschlusses. }
          liegenschaftsadresse: { label: Liegenschaft, meaning: "Bezirk, Straße und Hausnummer." }
          faelligkeitsdatum: { kind: date, label: Fällig am, meaning: Der Tag der Abbuchung. }
          verbrauch:
            {
              kind: digits,
              optional: true,
              label: Verbrauch,
              meaning: In Kubikmetern; leer bei einer Teilzahlung.,
            }
          wasser_netto: { kind: amount, label: Wasser netto, meaning: Die Wassergebühr ohne Umsatzsteuer. }
          abwasser_netto:
            { kind: amount, label: Abwasser netto, meaning: Die Abwassergebühr ohne Umsatzsteuer. }
          ust: { kind: amount, label: USt, meaning: Die Umsatzsteuer auf beide Gebühren. }
          gesamtsumme: { kind: amount, label: Gesamtsumme, meaning: Was abgebucht wird. }
        sum: { total: gesamtsumme, of: [wasser_netto, abwasser_netto, ust] }

# Stages share nothing. Any setting above may be repeated in a stage, and then counts for that stage alone.
stages:
  test:
    sftp:
      enabled: false # an SFTP server is billed by the hour; partners can also drop into S3

  production:
    production: true # keeps its data when a stack is deleted, encrypts it with a key in KMS, and has an SFTP server
    # aws:
    #   account: "111122223333"
    # landingZone: { permissionsBoundary: boundary, tags: { Kostenstelle: "4711" } }
    # backup: { everyHours: 24, retentionDays: 35 }
    # vpc: { subnets: [subnet-…], securityGroups: [sg-…] }   # for the functions that talk to outside servers
    sftp:
      # vpc: { id: vpc-…, subnets: [subnet-…], securityGroups: [sg-…], addresses: [eipalloc-…] }
      accounts:
        bfj:
          publicKeys: [] # lines of the partner's OpenSSH .pub files
        carrier:
          publicKeys: []
        printshop:
          publicKeys: []
        bayern:
          publicKeys: []
        hamburg:
          publicKeys: []
        absender123:
          publicKeys: []
        bauamt:
          publicKeys: []
        bills-mu:
          publicKeys: []
        bills-wa:
          publicKeys: []

  # The local stack, with the hosted console and a print shop's set-up. The customer number, product keys and prices are made up.
  # It names each procedure above. Without this stage, the local stack is based on test.
  local:
    console: # the local stack puts a provider of its own in the place of this one
      login: { issuer: "https://login.example.org/realms/amt", clientId: poststelle }
      roles:
        post-briefe: { role: clerk, exchanges: [letters] }
      secondPerson: [release-deletions, force-assignment, cancel-package]
    letters:
      procedures:
        EHUG: &printShop
          dispatchDeadline: { workingDays: 3, state: NW }
          print:
            envelopes:
              C6/5: { sheets: 8, grams: 4.5, for: plain }
              C4: { sheets: 90, grams: 16, for: plain }
              PZA: { sheets: 8, grams: 11, for: pzu }
              PZA C4: { sheets: 90, grams: 36, for: pzu }
            franking:
              customerNumber: "5000000000"
              priceList: 1
              products:
                Standard: { key: 1, cents: 95, grams: 20, envelopes: [C6/5] }
                Kompakt: { key: 11, cents: 110, grams: 50, envelopes: [C6/5] }
                Gross: { key: 21, cents: 180, grams: 500 }
                Maxi: { key: 31, cents: 290, grams: 1000 }
                PZA: { for: pzu, cents: 562 }
                Standard-Ausland: { for: abroad, cents: 125, grams: 20, envelopes: [C6/5] }
                Gross-Ausland: { for: abroad, cents: 330, grams: 500 }
        JBS: *printShop
        ORB: *printShop
        VKR: *printShop
