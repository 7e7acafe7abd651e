/** The note in each evidence ZIP. A test runs its indented lines, in a shell that has only openssl and sha256sum. */
export const NOTE = `So prüfen Sie diesen Nachweis
=============================

Sie brauchen eine Shell (sh oder bash), openssl und sha256sum. Entpacken Sie
das ZIP in einen leeren Ordner, und geben Sie dort die eingerückten Befehle ein.
Meldet einer davon FEHLER, so wurde etwas verändert.


1. Wem gehört der Schlüssel?

Der Befehl zeigt den Fingerabdruck des Schlüssels in signer.pem. Vergleichen Sie
ihn mit dem, den Ihnen der Betreiber auf einem anderen Weg genannt hat. Ohne
diesen Vergleich beweisen die weiteren Schritte nichts, denn jeder kann einen
Schlüssel erzeugen.

    openssl pkey -pubin -in signer.pem -outform DER | sha256sum


2. Sind die Dateien unverändert?

SHA256SUMS nennt die Prüfsumme jeder Datei und ist signiert. Eine Datei, die dort
nicht steht, gehört nicht zum Nachweis.

    openssl dgst -sha256 -verify signer.pem -signature SHA256SUMS.sig SHA256SUMS || echo "FEHLER: SHA256SUMS"
    sha256sum -c SHA256SUMS || echo "FEHLER: Dateien"


3. Ist der Verlauf so, wie er versiegelt wurde?

chain.txt enthält den Verlauf, eine Zeile für jede Buchung. Jeder Ordner unter
seals/ enthält ein Siegel (seal.txt), dessen Signatur und den Weg vom Verlauf zur
Wurzel des Siegels (path.txt). Die Befehle sagen, seit wann wie viele Zeilen
geschützt sind. Spätere Zeilen sind noch nicht versiegelt. Für sie steht nur die
Signatur aus Schritt 2 ein, ebenso für alle, wenn der Ordner seals/ fehlt.

    summe() { set -- $(printf '%s\\n' "$1" | sha256sum); echo "$1"; }
    for siegel in seals/*; do
      [ -d "$siegel" ] || continue
      openssl dgst -sha256 -verify signer.pem -signature "$siegel/seal.sig" "$siegel/seal.txt" || echo "FEHLER: $siegel"
      read -r name zeilen < "$siegel/path.txt"
      h=start; n=0
      while [ "$n" -lt "$zeilen" ] && IFS= read -r zeile; do
        h=$(summe "$h $zeile"); n=$((n + 1))
      done < chain.txt
      h=$(summe "leaf $h")
      while read -r seite wert; do
        case $seite in left) h=$(summe "node $wert $h");; right) h=$(summe "node $h $wert");; esac
      done < "$siegel/path.txt"
      while read -r name wert; do
        case $name in root) wurzel=$wert;; sealed) zeit=$wert;; esac
      done < "$siegel/seal.txt"
      [ "$h" = "$wurzel" ] && echo "Zeilen 1 bis $n: versiegelt seit $zeit" || echo "FEHLER: chain.txt, $siegel"
    done


4. Gehören die Texte zum Verlauf?

Texte können Personen nennen und müssen sich löschen lassen. chain.txt enthält
deshalb nur ihre Prüfsumme. Die Texte stehen in derselben Zeile von details.txt.
Dort steht "none", wenn es keinen Text gab oder er gelöscht ist.

    while IFS= read -r zeile && read -r salz text <&3; do
      [ "$salz" = none ] && continue
      h=$(printf '%s' "$text" | openssl dgst -sha256 -hmac "\${salz#key=}")
      case $zeile in *"\\"details\\":\\"\${h##* }\\""*) echo "Text: OK";; *) echo "FEHLER: details.txt";; esac
    done < chain.txt 3< details.txt


5. Stimmt die Zeit?

Die Zeit in seal.txt stammt von der Uhr des Betreibers. Liegt daneben seal.tst, so
hat ein Zeitstempeldienst nach RFC 3161 bestätigt, wann das Siegel vorlag. Besorgen
Sie sich das Wurzelzertifikat des Dienstes, und legen Sie es als tsa.pem neben den
Ordner, in dem Sie arbeiten.

    for stempel in seals/*/seal.tst; do
      [ -f "$stempel" ] || continue
      openssl ts -verify -token_in -in "$stempel" -data "\${stempel%.tst}.txt" -CAfile ../tsa.pem || echo "FEHLER: $stempel"
      openssl ts -reply -token_in -in "$stempel" -token_out -text
    done
`;
