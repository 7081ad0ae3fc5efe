"""Chooses the detector for a job: one searches RGB-D frames, and the other a bare cloud."""

from ground3d.detection.cloud.classification import recognisable_labels
from ground3d.detection.cloud.detect import CloudSearch, search_cloud
from ground3d.detection.frames.search import search_room
from ground3d.detection.models import Models
from ground3d.detection.protocol import Detector, SearchJob, SearchResult

_last_search: CloudSearch | None = None  # it only saves time: tiles that are the same give the same objects


def detector_for(job: SearchJob) -> Detector:
    return search_room if job.frames else search_bare_cloud


def search_bare_cloud(job: SearchJob, _: Models) -> SearchResult:
    global _last_search
    _last_search = search = search_cloud(job.cloud, _last_search)
    return SearchResult(search.objects, recognisable_labels())
