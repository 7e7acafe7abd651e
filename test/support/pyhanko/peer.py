"""pyHanko as a judge and as a peer. It answers each line of JSON with one, so that it starts only once."""
import io, json, logging, sys, time

from pyhanko import stamp
from pyhanko.keys import load_certs_from_pemder
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign import fields, signers, validation
from pyhanko_certvalidator import ValidationContext

logging.disable(logging.CRITICAL)
SIGNERS = {}


def validate(file, trust):
    def context():
        return ValidationContext(trust_roots=list(load_certs_from_pemder(trust)), allow_fetching=False)

    def verdict(signature):
        status = validation.validate_pdf_signature(signature, context(), context())
        stamped = status.timestamp_validity
        return {
            "isValid": status.bottom_line,
            "isIntact": status.intact and status.valid,
            "changes": status.modification_level.name,
            "isStamped": bool(stamped and stamped.intact and stamped.valid and stamped.trusted),
        }

    with open(file, "rb") as stream:
        return [verdict(one) for one in PdfFileReader(stream, strict=True).embedded_signatures]


def sign(file, out, key, certificate, certify=False, lock=False, visible=False):
    """Returns the seconds that it took, without loading the key or the files."""
    if key not in SIGNERS:
        SIGNERS[key] = signers.SimpleSigner.load(key, certificate)
    with open(file, "rb") as stream:
        given = io.BytesIO(stream.read())
    start = time.perf_counter()
    meta = signers.PdfSignatureMetadata("Peer", certify=certify, subfilter=fields.SigSeedSubFilter.PADES, md_algorithm="sha256")
    field = fields.SigFieldSpec(
        "Peer",
        on_page=-1,
        box=(50, 80, 545, 180) if visible else None,
        field_mdp_spec=fields.FieldMDPSpec(fields.FieldMDPAction.ALL) if lock else None,
        doc_mdp_update_value=fields.MDPPerm.NO_CHANGES if lock else None,
    )
    signer = signers.PdfSigner(meta, SIGNERS[key], new_field_spec=field, stamp_style=stamp.TextStampStyle())
    signed = signer.sign_pdf(IncrementalPdfFileWriter(given))
    seconds = time.perf_counter() - start
    with open(out, "wb") as stream:
        stream.write(signed.getbuffer())
    return seconds


for line in sys.stdin:
    order, arguments = json.loads(line)
    try:
        answer = {"result": {"validate": validate, "sign": sign}[order](**arguments)}
    except Exception as error:
        answer = {"error": repr(error)}
    print(json.dumps(answer), flush=True)
