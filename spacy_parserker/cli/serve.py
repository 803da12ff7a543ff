import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..documents.reading import Reading
from ..errors import ParserkerError
from ..workbench.listening import listen, name_address
from . import options

_HOST = "Listen on this address, such as 0.0.0.0 for other machines. Requests then need a token."


@options.for_input()
def serve(
    file: Annotated[
        Path | None, Argument(help="Text, a treebank or a folder. It is never written to.")
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="With 0, any free one.")] = 8765,
    host: Annotated[str | None, Option(help=_HOST)] = None,
    model: options.Model = "auto",
    lang: options.Lang = None,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    reading: Reading = options.USUAL,
    precision: options.Precision = None,
    gpu: options.Gpu = None,
) -> None:
    """Open a workbench in the browser, to see and correct trees and to teach the parser."""
    if file and str(file) != "-" and not file.exists():
        raise ParserkerError(f"There is no file or folder {str(file)!r}. Check the path.")
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        import uvicorn

        from ..components.pipelines import limit_kernel_caches
        from ..encoders.precision import check_precision
        from ..workbench.app import make_app
        from ..workbench.bench import open_workbench

        check_precision(precision or "fp32")
        limit_kernel_caches()
        with open_workbench(file, reading, model, lang, precision, gpu) as bench:
            app = make_app(bench, host)
            address = name_address(listener, app.token)
            print(f"The workbench is at {address}")
            if app.token:
                print(f"Its token is {app.token}")
            print(f"Your work is saved in {bench.store.path}. Stop with Ctrl-C.", flush=True)
            if browser:
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            config = uvicorn.Config(
                app, ws="none", log_level="warning", timeout_graceful_shutdown=2
            )
            uvicorn.Server(config).run([listener])
