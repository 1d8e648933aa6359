// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {AccessControl} from "@openzeppelin/contracts/access/AccessControl.sol";
import {Address} from "@openzeppelin/contracts/utils/Address.sol";
import {EIP712} from "@openzeppelin/contracts/utils/cryptography/EIP712.sol";
import {SignatureChecker} from "@openzeppelin/contracts/utils/cryptography/SignatureChecker.sol";
import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";
import {Multicall} from "@openzeppelin/contracts/utils/Multicall.sol";
import {EnumerableSet} from "@openzeppelin/contracts/utils/structs/EnumerableSet.sol";

/// @title Who is in one knos team, and who was
/// @notice `hasRole` says whether an account is a member right now. An admin is also a writer, and a writer
/// a reader. The team's own address can be the reader of a grant in `KnosAccess`.
/// @dev Each team is a clone made by `KnosTeams`. There is no upgrade path, and ETH only passes through.
/// Nobody holds `DEFAULT_ADMIN_ROLE`, so the inherited `grantRole` and `revokeRole` always revert.
contract KnosTeam is AccessControl, EIP712, Multicall {
    using EnumerableSet for EnumerableSet.AddressSet;

    /// @dev Each of the first four includes those before it. The hub is one address beside them.
    enum Rank {
        None,
        Reader,
        Writer,
        Admin,
        Hub
    }

    enum InviteState {
        Unknown,
        Open,
        Accepted,
        Withdrawn,
        Lapsed
    }

    /// @dev One account's time in one rank. `until` is its expiry, or the moment that it was ended.
    struct Spell {
        address account;
        Rank rank;
        uint64 from;
        uint64 until;
    }

    /// @dev What an admin offers to whoever holds one key.
    struct Offer {
        address key;
        Rank rank;
        // Seconds from acceptance, or zero for no expiry.
        uint32 duration;
        // The member whose key this one replaces, or zero. They are removed and dropped at once.
        address replaces;
        // For a reader, a salted hash of the folders that they are limited to; otherwise zero.
        bytes32 only;
        // The part of the call's ETH that goes to the key.
        uint256 funding;
        bytes sealedName;
    }

    /// @dev `adminSpell` ties an invite to one time in office, so that it cannot revive with its admin.
    struct Invite {
        InviteState state;
        Rank rank;
        uint32 duration;
        uint64 lapsesAt;
        uint64 adminSpell;
        address acceptedBy;
        bytes32 only;
        bytes sealedName;
    }

    /// @dev What is stored for an account. `spell` is an index into the history, where zero is nobody's.
    struct Member {
        uint64 spell;
        bool mayHaveShared;
        bytes32 only;
        bytes sealedName;
    }

    /// @dev An account as it stands now. The rank is `None` once the membership has expired or ended.
    struct Standing {
        address account;
        Rank rank;
        uint64 expiresAt;
        bytes32 only;
        bytes sealedName;
    }

    /// @dev The hashes are salted, and sealed fields are opaque bytes that name their key's epoch.
    struct Settings {
        address hub;
        uint32 hubEpoch;
        uint32 keyEpoch;
        bytes32 instructionsHash;
        bytes32 privateRulesHash;
        bytes sealedName;
        bytes sealedHubLocation;
    }

    /// @notice May read what is shared with the team.
    bytes32 public constant READER_ROLE = keccak256("READER_ROLE");
    /// @notice May also share with the team, and claim work.
    bytes32 public constant WRITER_ROLE = keccak256("WRITER_ROLE");
    /// @notice May also change the team. It never expires, and somebody always holds it.
    bytes32 public constant ADMIN_ROLE = keccak256("ADMIN_ROLE");
    /// @notice Holds what is shared, and answers members. At most one address has it.
    bytes32 public constant HUB_ROLE = keccak256("HUB_ROLE");

    /// @notice The end of a spell that does not expire.
    uint64 public constant NEVER = type(uint64).max;
    /// @notice How long an invite can be accepted.
    uint64 public constant INVITE_LIFE = 7 days;

    bytes32 private constant ACCEPT_TYPEHASH = keccak256("Accept(address key,address member)");

    // Clones share this contract's code, and so this value.
    address private immutable FACTORY = _msgSender();

    // In storage, because public nodes serve almost no logs. Only an admin's act makes any list longer.
    Spell[] private _history;
    EnumerableSet.AddressSet private _roster;
    EnumerableSet.AddressSet private _inviteKeys;
    mapping(address account => Member) private _members;
    mapping(address key => Invite) private _invites;
    Settings private _settings;
    uint64 private _hubSpell;
    uint64 private _admins;

    /// @notice An admin offered a rank to whoever holds `key`.
    event Invited(address indexed key, Rank rank);
    /// @notice An invite was used.
    event InviteAccepted(address indexed key, address indexed member);
    /// @notice An unused invite was ended.
    event InviteWithdrawn(address indexed key);
    /// @notice What an account had shared with the team no longer counts.
    event Dropped(address indexed account);
    /// @notice A hash, a sealed field or the key's epoch was changed.
    event SettingsChanged();

    /// @notice Only `KnosTeams` starts a team.
    error KnosNotFactory();
    /// @notice The rank, expiry and folder limit do not go together.
    error KnosInvalidTerms();
    /// @notice The ETH sent is not the sum of the offers' funding.
    error KnosWrongFunding();
    /// @notice The key is zero, or has been in an invite before.
    error KnosKeyUsed(address key);
    /// @notice The key has no open invite.
    error KnosInviteClosed(InviteState state);
    /// @notice The member did not sign for this invite of this team.
    error KnosInvalidSignature();
    /// @notice An invite cannot change somebody who is in the team.
    error KnosAlreadyMember(address account);
    /// @notice The account is not on the roster.
    error KnosNotMember(address account);
    /// @notice The team would have no admin.
    error KnosLastAdmin();

    constructor() EIP712("KnosTeam", "1") {}

    /// @notice Starts the team with its founder as admin and hub.
    /// @dev The factory calls this once, in the transaction that makes the clone.
    function initialize(address founder, bytes calldata teamName, bytes calldata founderName) external {
        if (_msgSender() != FACTORY) revert KnosNotFactory();
        _history.push();
        _settings.sealedName = teamName;
        _members[founder].sealedName = founderName;
        _setRank(founder, Rank.Admin, NEVER);
        _setHub(founder);
    }

    /// @notice Registers one-time keys, and sends each the ETH that it needs to accept.
    /// @dev Requirements:
    ///
    /// - The caller is an admin, and sends exactly the offers' funding.
    /// - Each key is new to this team.
    /// - Only a reader is limited to folders, and neither an admin nor the hub expires.
    function invite(Offer[] calldata offers) external payable onlyRole(ADMIN_ROLE) {
        // Read first: an offer may replace the caller, and the invites must then lapse.
        uint64 adminSpell = _members[_msgSender()].spell;
        uint256 funding = 0;
        for (uint256 i = 0; i < offers.length; ++i) {
            _register(offers[i], adminSpell);
            funding += offers[i].funding;
        }
        if (funding != msg.value) revert KnosWrongFunding();
        for (uint256 i = 0; i < offers.length; ++i) {
            Address.sendValue(payable(offers[i].key), offers[i].funding);
        }
    }

    /// @notice Uses the caller's invite for `member`, and passes on to them the ETH that comes with the call.
    /// @dev The key is the sender, so nobody who watches the mempool can take the invite.
    ///
    /// Requirements:
    ///
    /// - The caller is the key of an open invite.
    /// - `signature` is the member's, over `Accept(address key,address member)` under EIP-712.
    /// - `member` is not in the team now.
    function accept(address member, bytes calldata signature) external payable {
        address key = _msgSender();
        Invite storage offer = _openInvite(key);
        bytes32 digest = _hashTypedDataV4(keccak256(abi.encode(ACCEPT_TYPEHASH, key, member)));
        if (!SignatureChecker.isValidSignatureNow(member, digest, signature)) revert KnosInvalidSignature();
        if (hasRole(READER_ROLE, member)) revert KnosAlreadyMember(member);

        offer.state = InviteState.Accepted;
        offer.acceptedBy = member;
        _inviteKeys.remove(key);
        emit InviteAccepted(key, member);

        _members[member].sealedName = offer.sealedName;
        if (offer.rank == Rank.Hub) {
            _setHub(member);
        } else {
            _members[member].only = offer.only;
            _setRank(member, offer.rank, offer.duration == 0 ? NEVER : _now() + offer.duration);
        }
        // So that a contract wallet that takes no ETH can still join.
        if (msg.value > 0) Address.sendValue(payable(member), msg.value);
    }

    /// @notice Ends an unused invite, open or lapsed. Does nothing for any other key.
    function withdraw(address key) external onlyRole(ADMIN_ROLE) {
        if (!_inviteKeys.remove(key)) return;
        _invites[key].state = InviteState.Withdrawn;
        emit InviteWithdrawn(key);
    }

    /// @notice Ends an account's membership, and its time as hub. `drop` also ends what it had shared.
    /// @dev It works on an account that has left, so that nobody escapes `drop` by renouncing first.
    function remove(address account, bool drop) external onlyRole(ADMIN_ROLE) {
        _remove(account, drop);
    }

    /// @notice Changes the rank or expiry of an account on the roster. Only a reader keeps a folder limit.
    /// @param expiresAt Seconds since the epoch, or `NEVER`, which an admin must have.
    function setRank(address account, Rank rank, uint64 expiresAt) external onlyRole(ADMIN_ROLE) {
        if (!_roster.contains(account)) revert KnosNotMember(account);
        if (rank == Rank.Hub || expiresAt <= block.timestamp) revert KnosInvalidTerms();
        _checkTerms(rank, expiresAt != NEVER);
        if (rank != Rank.Reader) delete _members[account].only;
        _setRank(account, rank, expiresAt);
    }

    /// @notice Makes a member the hub.
    function setHub(address account) external onlyRole(ADMIN_ROLE) {
        if (!hasRole(READER_ROLE, account)) revert KnosNotMember(account);
        _setHub(account);
    }

    /// @notice Records where the hub is. The hub or an admin may.
    function setHubLocation(bytes calldata sealedLocation) external {
        if (!hasRole(ADMIN_ROLE, _msgSender())) _checkRole(HUB_ROLE);
        _settings.sealedHubLocation = sealedLocation;
        emit SettingsChanged();
    }

    /// @notice Records the hash of what every member's agents are told.
    function setInstructions(bytes32 saltedHash) external onlyRole(ADMIN_ROLE) {
        _settings.instructionsHash = saltedHash;
        emit SettingsChanged();
    }

    /// @notice Records the hash of the rules that hide paths in all that members share.
    function setPrivateRules(bytes32 saltedHash) external onlyRole(ADMIN_ROLE) {
        _settings.privateRulesHash = saltedHash;
        emit SettingsChanged();
    }

    /// @notice Writes the team's sealed name again, and says which key seals from now on.
    function reseal(uint32 keyEpoch, bytes calldata sealedName) external onlyRole(ADMIN_ROLE) {
        _settings.keyEpoch = keyEpoch;
        _settings.sealedName = sealedName;
        emit SettingsChanged();
    }

    /// @notice Writes an account's sealed name again.
    function setName(address account, bytes calldata sealedName) external onlyRole(ADMIN_ROLE) {
        _members[account].sealedName = sealedName;
        emit SettingsChanged();
    }

    /// @notice Returns the hub, the hashes and the team's sealed fields.
    function settings() external view returns (Settings memory) {
        return _settings;
    }

    /// @notice Lists the members, in no set order. One who has expired stays until they are removed.
    function roster() external view returns (Standing[] memory members) {
        members = new Standing[](_roster.length());
        for (uint256 i = 0; i < members.length; ++i) {
            members[i] = standingOf(_roster.at(i));
        }
    }

    /// @notice Lists the keys of invites that are neither used nor withdrawn, in no set order.
    function inviteKeys() external view returns (address[] memory) {
        return _inviteKeys.values();
    }

    /// @notice Returns what a key was offered, and what has become of that.
    function inviteOf(address key) external view returns (Invite memory found) {
        found = _invites[key];
        found.state = _stateOf(_invites[key]);
    }

    /// @notice Lists up to `count` spells, oldest first, after skipping `skip`.
    function history(uint256 skip, uint256 count) external view returns (Spell[] memory spells) {
        spells = new Spell[](Math.min(count, Math.saturatingSub(_history.length, skip + 1)));
        for (uint256 i = 0; i < spells.length; ++i) {
            spells[i] = _history[skip + 1 + i];
        }
    }

    /// @notice Says whether an account's grants count: it has been a writer, and was not dropped.
    function mayHaveShared(address account) external view returns (bool) {
        return _members[account].mayHaveShared;
    }

    /// @notice Returns an account's rank and terms right now.
    function standingOf(address account) public view returns (Standing memory) {
        Member storage member = _members[account];
        uint64 expiresAt = _history[member.spell].until;
        return Standing(account, _rankOf(account), expiresAt, member.only, member.sealedName);
    }

    /// @notice Says whether `account` has a role right now, expiry included.
    function hasRole(bytes32 role, address account) public view override returns (bool) {
        if (role == HUB_ROLE) return account != address(0) && account == _settings.hub;
        Rank rank = _rankOf(account);
        if (role == ADMIN_ROLE) return rank == Rank.Admin;
        if (role == WRITER_ROLE) return rank >= Rank.Writer;
        return role == READER_ROLE && rank >= Rank.Reader;
    }

    /// @dev Reached only from `renounceRole`. Ranks nest, so renouncing any one leaves the team.
    function _revokeRole(bytes32 role, address account) internal override returns (bool) {
        if (!hasRole(role, account)) return false;
        if (role == HUB_ROLE) _setHub(address(0));
        else _setRank(account, Rank.None, 0);
        return true;
    }

    function _register(Offer calldata offer, uint64 adminSpell) private {
        if (offer.key == address(0) || _invites[offer.key].state != InviteState.Unknown) {
            revert KnosKeyUsed(offer.key);
        }
        if (offer.only != 0 && offer.rank != Rank.Reader) revert KnosInvalidTerms();
        _checkTerms(offer.rank, offer.duration != 0);
        if (offer.replaces != address(0)) _remove(offer.replaces, true);

        _invites[offer.key] = Invite({
            state: InviteState.Open,
            rank: offer.rank,
            duration: offer.duration,
            lapsesAt: _now() + INVITE_LIFE,
            adminSpell: adminSpell,
            acceptedBy: address(0),
            only: offer.only,
            sealedName: offer.sealedName
        });
        _inviteKeys.add(offer.key);
        emit Invited(offer.key, offer.rank);
    }

    function _remove(address account, bool drop) private {
        _setRank(account, Rank.None, 0);
        if (hasRole(HUB_ROLE, account)) _setHub(address(0));
        if (!drop) return;
        _members[account].mayHaveShared = false;
        emit Dropped(account);
    }

    /// @dev Every change of membership comes through here. The same terms again change nothing.
    function _setRank(address account, Rank rank, uint64 expiresAt) private {
        Member storage member = _members[account];
        Spell storage last = _history[member.spell];
        if (last.rank == rank && last.until == expiresAt) return;
        if (last.rank == Rank.Admin && --_admins == 0) revert KnosLastAdmin();

        _endSpell(member.spell);
        if (rank == Rank.None) {
            member.spell = 0;
            _roster.remove(account);
            return;
        }
        if (rank == Rank.Admin) ++_admins;
        if (rank != Rank.Reader) member.mayHaveShared = true;
        member.spell = _beginSpell(account, rank, expiresAt);
        _roster.add(account);
    }

    function _setHub(address account) private {
        if (account == _settings.hub) return;
        _endSpell(_hubSpell);
        _hubSpell = account == address(0) ? 0 : _beginSpell(account, Rank.Hub, NEVER);
        _settings.hub = account;
        ++_settings.hubEpoch;
        delete _settings.sealedHubLocation;
    }

    function _beginSpell(address account, Rank rank, uint64 until) private returns (uint64 index) {
        index = uint64(_history.length);
        _history.push(Spell({account: account, rank: rank, from: _now(), until: until}));
        emit RoleGranted(_roleOf(rank), account, _msgSender());
    }

    /// @dev A spell that has expired keeps its expiry as its end.
    function _endSpell(uint64 index) private {
        Spell storage spell = _history[index];
        if (spell.until <= block.timestamp) return;
        spell.until = _now();
        emit RoleRevoked(_roleOf(spell.rank), spell.account, _msgSender());
    }

    function _openInvite(address key) private view returns (Invite storage found) {
        found = _invites[key];
        InviteState state = _stateOf(found);
        if (state != InviteState.Open) revert KnosInviteClosed(state);
    }

    function _stateOf(Invite storage found) private view returns (InviteState) {
        if (found.state != InviteState.Open) return found.state;
        bool stands = block.timestamp < found.lapsesAt && _history[found.adminSpell].until == NEVER;
        return stands ? InviteState.Open : InviteState.Lapsed;
    }

    function _rankOf(address account) private view returns (Rank) {
        Spell storage spell = _history[_members[account].spell];
        return block.timestamp < spell.until ? spell.rank : Rank.None;
    }

    function _now() private view returns (uint64) {
        return uint64(block.timestamp);
    }

    function _checkTerms(Rank rank, bool expires) private pure {
        if (rank == Rank.None || (expires && rank >= Rank.Admin)) revert KnosInvalidTerms();
    }

    function _roleOf(Rank rank) private pure returns (bytes32) {
        return [READER_ROLE, WRITER_ROLE, ADMIN_ROLE, HUB_ROLE][uint8(rank) - 1];
    }
}
