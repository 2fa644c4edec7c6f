// The stand-in for TLS that graders/wire/handshake.py describes. Nothing is encrypted.

package tls

import (
	"bufio"
	"crypto/x509"
	"internal/hooks"
	"net"
)

func (c *Conn) simulatedHandshake() error {
	if !hooks.Direct {
		if _, err := c.conn.Write([]byte(hooks.Hello)); err != nil {
			return err
		}
		certificate, err := bufio.NewReader(c.conn).ReadString('\n')
		if err != nil {
			return err
		}
		if problem := c.simulatedProblem(certificate); problem != nil && !c.config.InsecureSkipVerify {
			return &CertificateVerificationError{Err: problem}
		}
	}
	c.vers, c.cipherSuite, c.serverName = VersionTLS13, TLS_AES_128_GCM_SHA256, c.config.ServerName
	c.isHandshakeComplete.Store(true)
	return nil
}

func (c *Conn) simulatedProblem(certificate string) error {
	switch certificate {
	case hooks.ExpiredCertificate:
		return x509.CertificateInvalidError{Reason: x509.Expired, Detail: "it expired before today"}
	case hooks.SelfSignedCertificate:
		return x509.UnknownAuthorityError{}
	case hooks.WrongHostCertificate:
		other := &x509.Certificate{DNSNames: []string{"other.example.test"}}
		return x509.HostnameError{Certificate: other, Host: c.config.ServerName}
	}
	return nil
}

func (c *Conn) simulatedRead(buffer []byte) (int, error) {
	if err := c.Handshake(); err != nil {
		return 0, err
	}
	size, err := c.conn.Read(buffer)
	if string(buffer[:size]) == hooks.CorruptRecord {
		return 0, &net.OpError{Op: "local error", Err: alertBadRecordMAC}
	}
	return size, err
}

func (c *Conn) simulatedWrite(data []byte) (int, error) {
	if err := c.Handshake(); err != nil {
		return 0, err
	}
	return c.conn.Write(data)
}
