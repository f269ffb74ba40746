"""The site file's `[privacy]` table."""

from typing import Annotated

from pydantic import Field

from appliance.site.values import WebAddress
from broker.settings.base import Settings


class PrivacySettings(Settings):
    visit_notes_hours: Annotated[int, Field(ge=1, le=24 * 30)] = 24
    guest_months: Annotated[int, Field(ge=1, le=120)] = 12
    policy_url: WebAddress | None = None
    terms_url: WebAddress | None = None
    """The privacy policy and texting terms on the restaurant's own site, if they are there."""
