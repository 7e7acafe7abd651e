import eu.europa.esig.dss.model.*;
import eu.europa.esig.dss.spi.DSSUtils;
import eu.europa.esig.dss.spi.validation.CommonCertificateVerifier;
import eu.europa.esig.dss.spi.x509.CommonTrustedCertificateSource;
import eu.europa.esig.dss.validation.SignedDocumentValidator;
import java.io.*;
import java.util.*;
import org.verapdf.gf.foundry.VeraGreenfieldFoundryProvider;
import org.verapdf.pdfa.Foundries;

/** Prints what EU DSS or veraPDF says of files, a line for each signature or file. */
public class Report {
  public static void main(String[] args) throws Exception {
    if (args[0].equals("pdfa")) for (File file : sorted(args[1])) conformance(file);
    else for (File folder : sorted(args[1])) signatures(folder, sorted(args[2]));
  }

  static List<File> sorted(String folder) {
    return Arrays.stream(new File(folder).listFiles()).sorted().toList();
  }

  /** The folder has the signed file as "main", and beside it those that its signature refers to. */
  static void signatures(File folder, List<File> certificates) {
    var trusted = new CommonTrustedCertificateSource();
    for (File file : certificates) trusted.addCertificate(DSSUtils.loadCertificate(file));
    var verifier = new CommonCertificateVerifier();
    verifier.setAIASource(null);
    verifier.setTrustedCertSources(trusted);
    var validator = SignedDocumentValidator.fromDocument(new FileDocument(new File(folder, "main")));
    validator.setCertificateVerifier(verifier);
    validator.setDetachedContents(
        sorted(folder.getPath()).stream()
            .filter(file -> !file.getName().equals("main"))
            .<DSSDocument>map(FileDocument::new)
            .toList());
    var report = validator.validateDocument().getSimpleReport();
    for (String id : report.getSignatureIdList()) {
      var parts = new ArrayList<Object>(List.of(report.getSignatureFormat(id).name(), report.getIndication(id)));
      for (var stamp : report.getSignatureTimestamps(id)) parts.add("time-stamp " + stamp.getIndication());
      for (var error : report.getAdESValidationErrors(id)) parts.add(error.getValue());
      for (var warning : report.getAdESValidationWarnings(id)) parts.add(warning.getValue());
      System.out.println(folder.getName() + ": " + parts);
    }
  }

  /** Judges a file by the level of PDF/A that it claims, and names the rules that it breaks. */
  static void conformance(File file) throws Exception {
    VeraGreenfieldFoundryProvider.initialise();
    try (var parser = Foundries.defaultInstance().createParser(new FileInputStream(file))) {
      var result = Foundries.defaultInstance().createValidator(parser.getFlavour(), false).validate(parser);
      var broken = new TreeSet<String>();
      for (var check : result.getTestAssertions()) broken.add(check.getRuleId().getClause() + " " + check.getMessage());
      System.out.println(file.getName() + ": " + parser.getFlavour() + " " + broken);
    }
  }
}
