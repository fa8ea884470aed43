from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from social.language.download import DownloadFailed, File, download
from social.language.encoder import extra_installed


class Command(BaseCommand):
    help = "Download the 24 MB model that reads tone and repeats into AGENT_EMBEDDINGS_DIR."
    requires_system_checks = []

    def handle(self, *args: object, **options: object) -> None:
        folder = settings.AGENT_EMBEDDINGS_DIR
        self._shown: set[tuple[File, int]] = set()
        try:
            fetched = download(folder, self._show)
        except DownloadFailed as error:
            raise CommandError(str(error)) from None
        self.stdout.write(f"The model is {'now' if fetched else 'already'} in {folder}.")
        if not extra_installed():
            self.stderr.write(
                "Word rules stay in use until you install Callboard with its `embeddings` extra."
            )

    def _show(self, file: File, received: int) -> None:
        percent = 10 * (10 * received // file.size)
        if (file, percent) not in self._shown:
            self._shown.add((file, percent))
            self.stdout.write(f"{file.name}: {percent}% of {file.size / 1e6:.1f} MB")
            self.stdout.flush()
