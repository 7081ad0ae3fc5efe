"""Chooses the detector for a job: one searches RGB-D frames, and the other a bare cloud."""

from ground3d.detection.cloud.classification import recognisable_labels
from ground3d.detection.cloud.detect import objects_in_cloud
from ground3d.detection.frames.search import search_room
from ground3d.detection.models import Models
from ground3d.detection.protocol import Detector, SearchJob, SearchResult


def detector_for(job: SearchJob) -> Detector:
    return search_room if job.frames else search_bare_cloud


def search_bare_cloud(job: SearchJob, _: Models) -> SearchResult:
    return SearchResult(objects_in_cloud(job.cloud), recognisable_labels())
