"""What the site remembers about itself."""

from sqlalchemy.orm import Mapped, mapped_column

from course_app.platform.storage.database import Base


class SiteSecret(Base):
    """Kept in the database so that every web process, on any machine, signs cookies with the same key."""

    __tablename__ = "site_secrets"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]
